import { copyPath } from "./copy.ts";
import { readText, replaceFile } from "./files.ts";

/** What installing did, so that uninstalling can undo exactly that. */
export interface InstallRecord {
  /** Every file of ours that a host loads, under whichever config folder. */
  files: string[];
  /** Folders and settings files that were not there before, and `file#table` for such a table. */
  made: string[];
}

export function readRecord(): InstallRecord {
  try {
    const { files, made } = JSON.parse(readText(copyPath("installed.json")) ?? "");
    return { files: [...files], made: [...made] };
  } catch {
    // Our files and entries are known by their mark, so a lost record costs at most an empty folder.
    return { files: [], made: [] };
  }
}

export function writeRecord({ files, made }: InstallRecord): void {
  const record = { files: [...new Set(files)], made: [...new Set(made)] };
  replaceFile(copyPath("installed.json"), `${JSON.stringify(record, null, 2)}\n`);
}
