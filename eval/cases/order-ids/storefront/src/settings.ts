export const settings = {
  shopUrl: "/api",
  marketplaceUrl: "/marketplace/api",
  partnerFloor: 9_000_000_000,
  pageSize: 24,
  currency: "EUR",
};
