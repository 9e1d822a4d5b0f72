const EMOJI = /[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}]|[#*\d]\ufe0f?\u20e3/gu;

/** Equal for names that differ only in letter case, Unicode form, spacing, invisible characters or a leading @. */
export const nameKey = (name: string): string =>
  name
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .normalize("NFKD")
    // By way of upper case, so that ß meets ss and ı meets i.
    .toLowerCase()
    .toUpperCase()
    .replaceAll("I\u0307", "I")
    .normalize("NFKD")
    .replace(/\s+/g, " ")
    .replace(/^[ @]+| $/g, "");

/** The same, with emoji left out. */
export const plainKey = (name: string): string => nameKey(name.replace(EMOJI, " "));
