const URL_FORM = /^(https?|ssh|git|git\+ssh):\/\/(?:[^/]*@)?([^/:@?#]+)(:\d+)?\/([^?#]+)/i;
/** As in git@github.com:acme/api.git. One letter before the colon is a Windows drive. */
const SCP_FORM = /^(?:[^/@\s]+@)?([^/\\:@\s]{2,}):(?![/:\\]{2}|:)([^?#]+)$/;

/**
 * A remote's address as `host/path`, which is the same by ssh and by https and holds no credentials. Undefined for a
 * remote that is a folder on this machine.
 */
export function remoteAddress(url: string): string | undefined {
  const [, scheme = "", urlHost, port = "", urlPath] = URL_FORM.exec(url) ?? [];
  const [, scpHost, scpPath] = SCP_FORM.exec(url) ?? [];
  const [host, path] = urlHost ? [urlHost, urlPath] : [scpHost, scpPath];
  // An @ in the path is the end of a password that has a slash in it.
  if (!host || !path || path.includes("@")) return undefined;
  const site = host.toLowerCase().replace(/^(ssh|altssh|www)\.(?=.*\.)/, "") + (/^http/i.test(scheme) ? port : "");
  const address = `${site}/${path.replace(/^\/+/, "").replace(/(\.git)?\/*$/, "")}`;
  return address.replace(/^dev\.azure\.com\/v3\/([^/]+\/[^/]+)\//, "dev.azure.com/$1/_git/");
}

/** The repository's own name: the last part of its address. */
export const remoteName = (address: string): string => address.slice(address.lastIndexOf("/") + 1).toLowerCase();
