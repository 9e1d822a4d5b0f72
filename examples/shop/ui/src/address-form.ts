export interface Address {
  street: string;
  city: string;
  postcode: string;
  country: string;
}

const COUNTRIES = [
  { value: "US", label: "United States" },
  { value: "CA", label: "Canada" },
  { value: "UK", label: "United Kingdom" },
  { value: "DE", label: "Germany" },
  { value: "FR", label: "France" },
];

export function askForAddress(form: HTMLFormElement): Promise<Address> {
  form.querySelector("select")?.replaceChildren(...COUNTRIES.map(({ label, value }) => new Option(label, value)));
  form.hidden = false;
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve(Object.fromEntries(new FormData(form)) as unknown as Address);
    };
  });
}
