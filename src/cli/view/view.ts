import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import { messageOf, Refusal } from "../../base/refusal.ts";
import { Meeting, pickLog } from "../../meeting/index.ts";
import { openBrowser } from "../../viewer/browser.ts";
import { GENERATOR } from "../../viewer/draw/document.ts";
import { exportPage } from "../../viewer/export.ts";
import { startViewer } from "../../viewer/server.ts";
import { print } from "../logs.ts";

interface Options {
  open: boolean;
  port?: string;
  export?: string | true;
}

export async function view(log: string | undefined, { open, port = "0", export: file }: Options): Promise<void> {
  if (file) return writeExport(...exportMeant(log, file));
  if (!/^\d+$/.test(port) || Number(port) > 65_535) throw new Refusal("--port takes a number up to 65535.");

  const named = log && pickLog(log);
  // A log that cannot be read is refused here, and not in a browser.
  if (named) await Meeting.open(named);
  const { share, ticket } = await startViewer({ port: Number(port) });
  const url = share({ folder: process.cwd(), named });
  print(url);
  if (!process.stdout.isTTY) return;
  console.error("Anyone on this machine who has that address can speak and approve as you. Ctrl+C ends the viewer.");
  if (open) await openBrowser(ticket(url));
}

/** What follows `--export` is the file to write, or in `discuss view --export NAME` the log. */
function exportMeant(log: string | undefined, file: string | true): [log: string, file?: string] {
  if (file === true) return [pickLog(log)];
  if (/\.html?$/i.test(file) || (log && !extname(file))) return [pickLog(log), file];
  const formats = "An export is HTML, so give its file a name that ends in .html. For markdown, run discuss summary.";
  if (log) throw new Refusal(`${file} was not written. ${formats}`);
  try {
    return [pickLog(file)];
  } catch {
    throw new Refusal(`Nothing was written: ${file} is not a log here. ${formats}`);
  }
}

async function writeExport(log: string, file = `${basename(log, ".md")}.html`): Promise<void> {
  const path = resolve(file);
  const page = exportPage(await Meeting.open(log));
  try {
    const start = existsSync(path) ? readFileSync(path).toString("utf8", 0, 200) : "";
    if (start && !start.includes(GENERATOR)) throw new Error("a file is there that is not an earlier export");
    writeFileSync(path, page, { mode: 0o600 });
  } catch (error) {
    throw new Refusal(`${path} was not written: ${messageOf(error)}. Give --export another file.`);
  }
  print(path);
}
