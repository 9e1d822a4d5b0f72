export const tuning = {
  doorAllowance: 12,
  repeatAfterMinutes: 30,
};
