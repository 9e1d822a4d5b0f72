interface Policy {
  taxRate: number;
  banned: string[];
}

export const HOME_COUNTRY = "US";

const POLICIES: Record<string, Policy> = {
  US: { taxRate: 0.07, banned: [] },
  CA: { taxRate: 0.05, banned: [] },
  GB: { taxRate: 0.2, banned: ["blade"] },
  DE: { taxRate: 0.19, banned: [] },
  FR: { taxRate: 0.2, banned: [] },
};

export const policyFor = (countryCode: string): Policy => POLICIES[countryCode] ?? POLICIES[HOME_COUNTRY];
