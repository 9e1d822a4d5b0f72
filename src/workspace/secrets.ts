/**
 * The one list of secret files, as gitignore patterns of the simplest kind:
 *
 * - Each is a single name with no slash, and `*` is the only wildcard.
 * - It matches at any depth, a file or a folder alike, and a folder hides all that is in it.
 * - Those that start with `!` come last and are exceptions: exact file names that an earlier pattern would hide.
 * - They are written in their usual letter case, and `isSecret` matches them in any.
 */
export const secretGlobs: readonly string[] = [
  // Git's objects hold every secret ever committed, and a meeting's log quotes other workspaces.
  ...[".git", ".discuss"],
  ...[".ssh", ".gnupg", ".aws", ".azure", ".kube", ".secrets"],
  ...[".env", ".env.*", ".env-*", ".env_*", ".env~", "*.env", ".envrc", ".dev.vars", ".dev.vars.*"],
  ...["*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx", "*.keytab"],
  ...["id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*"],
  ...[".npmrc", ".pypirc", ".netrc", "_netrc", ".pgpass", ".my.cnf", ".htpasswd", ".git-credentials", ".dockercfg"],
  ...[".vault-token", "kubeconfig.yaml", "*.kubeconfig", "*.tfstate", "*.tfstate.backup", "*.tfvars", "*.tfvars.json"],
  ...["*credentials.json", "credentials.yml", "credentials.yaml", "credentials.toml", "credentials.csv"],
  ...["secrets.json", "secrets.yml", "secrets.yaml", "secrets.toml", "client_secret*.json"],
  ...["service-account*.json", "service_account*.json", "serviceAccountKey.json", "settings.local.json"],
  ...["!.env.example", "!.env.sample", "!.env.template"],
];

const anyOf = (globs: string[]) => globs.map((glob) => glob.replaceAll(".", "\\.").replaceAll("*", "[^/]*")).join("|");
const exceptions = secretGlobs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
const hidden = secretGlobs.filter((glob) => !glob.startsWith("!"));

// Windows opens "name.", "name " and "name:stream" as "name".
const secret = new RegExp(`(?:^|/)(?!(?:${anyOf(exceptions)})$)(?:${anyOf(hidden)})[. ]*(?:$|[/:])`, "iu");

/** Whether that path, relative to the workspace, is a secret file or lies in a secret folder. */
export const isSecret = (relativePath: string): boolean => secret.test(relativePath.replaceAll("\\", "/"));
