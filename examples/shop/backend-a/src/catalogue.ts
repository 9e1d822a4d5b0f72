export const CATALOGUE: Record<string, { name: string; category: string; cents: number }> = {
  "BEANS-1KG": { name: "coffee beans", category: "food", cents: 2400 },
  "FILTER-100": { name: "paper filters", category: "kitchen", cents: 600 },
  "KNIFE-20": { name: "a chef's knife", category: "blade", cents: 7900 },
  "GIFT-50": { name: "a gift card", category: "voucher", cents: 5000 },
};
