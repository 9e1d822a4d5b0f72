import { expect, test } from "vitest";
import { findSeat } from "../../src/seats/names.ts";

const names = ["Backend A", "🧾 Invoices", "Café", "Straße", "İzmir", "C#", "🍎 Shop", "🍐 Shop", "👩🏽‍💻 Dev 2", "🚀"];
const seats = names.map((name) => ({ name }));

test.each([
  ["backend a", "Backend A"],
  [" @BACKEND\u00a0 A ", "Backend A"],
  ["Ｂａｃｋｅｎｄ Ａ", "Backend A"],
  ["invoices", "🧾 Invoices"],
  ["CAFE\u0301", "Café"],
  ["STRASSE", "Straße"],
  ["izmir", "İzmir"],
  ["c#", "C#"],
  ["dev 2", "👩🏽‍💻 Dev 2"],
  ["🍐 shop", "🍐 Shop"],
  ["🚀", "🚀"],
  ["Shop", undefined],
  ["C", undefined],
  ["Backend", undefined],
  ["🎈", undefined],
  ["", undefined],
])("%j is %s", (name, found) => expect(findSeat(seats, name)?.name).toBe(found));
