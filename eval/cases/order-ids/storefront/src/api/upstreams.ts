import { settings } from "../settings.ts";

export const hostFor = (n: number) => (n >= settings.partnerFloor ? settings.marketplaceUrl : settings.shopUrl);
