import type { Socket } from "node:net";
import { parse } from "node:path";
import { execa } from "execa";

// A process that is killed outright runs no handler, but its pipes close. The watchdog reads what there is to clear
// up, as lines of "agents PID…" (the last one counts) and "folder PATH", and acts when its input ends.

const shell = `
while read -r kind rest; do
  case "$kind $rest" in
    "agents "*) agents=$rest ;;
    "folder "*/discuss-??????) set -- "$@" "$rest" ;;
  esac
done
if [ -n "$agents" ]; then
  for pid in $agents; do kill -s TERM -- "-$pid"; done
  command -p sleep 1
  for pid in $agents; do kill -s KILL -- "-$pid"; done
fi
command -p rm -rf -- "$@"`;

// Windows ends Node's own children with it, but not theirs, and an agent from npm is the child of a .cmd shim.
const windows = `
const lines = fs.readFileSync(0, "utf8").split("\\n");
const after = (kind) => lines.filter((line) => line.startsWith(kind)).map((line) => line.slice(kind.length));
const agents = after("agents ").at(-1);
if (agents) {
  const query = "Get-CimInstance Win32_Process | ? ParentProcessId -in " + agents.replaceAll(" ", ",");
  const script = query + " | % { taskkill /T /F /PID $_.ProcessId }";
  child_process.spawnSync("powershell", ["-NoProfile", "-Command", script], { windowsHide: true });
}
for (const folder of after("folder ")) fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });`;

const agents = new Set<number>();
const folders = new Set<string>();
let pipe: Socket | undefined;

function start(): Socket {
  const [command, args] =
    process.platform === "win32" ? [process.execPath, ["-e", windows]] : ["/bin/sh", ["-c", shell, "discuss-watchdog"]];
  // Detached, so that a signal to the server's whole group spares it.
  const child = execa(command, args, {
    cwd: parse(process.execPath).root,
    detached: true,
    reject: false,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const input = child.stdin as Socket;
  const forget = () => {
    if (pipe === input) pipe = undefined;
  };
  child.then(forget);
  child.unref();
  input.on("error", forget).unref();
  for (const folder of folders) input.write(`folder ${folder}\n`);
  return input;
}

function report(): void {
  const idle = agents.size + folders.size === 0;
  if (!idle) pipe ??= start();
  pipe?.write(`agents ${[...agents].join(" ")}\n`);
  if (!idle) return;
  pipe?.end();
  pipe = undefined;
}

function hold<T>(held: Set<T>, item: T): () => void {
  held.add(item);
  report();
  return () => {
    held.delete(item);
    report();
  };
}

/** Has this process group ended if the server dies. Call the result once it has gone. */
export const watchAgent = (pid: number): (() => void) => hold(agents, pid);

/** Has this temporary folder removed if the server dies. Call the result once it has gone. */
export function watchFolder(path: string): () => void {
  pipe?.write(`folder ${path}\n`);
  return hold(folders, path);
}
