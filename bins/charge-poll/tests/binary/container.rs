//! The guide's mounts, config and handler call, in a root that is laid out like the host's container.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use charge_sim::{FOLDER, Run, Sim};
use serde_json::json;

use crate::POLL;
use crate::commands::task;
use crate::handler::{HANDLER, reply};

const GUIDE: &str = include_str!("../../../../docs/guide.md");

/// The image has Node and its libraries, and the host's own folders under /app. `$1` is the
/// checkout, `$2` the handler, `$3` the host's code, and the rest are the guide's volumes.
const CONTAINER: &str = r#"
set -eu
cd "$1" && mkdir root && mount -t tmpfs none root
bind() {
  if [ -d "$1" ]; then mkdir -p "root$2"; else mkdir -p "root${2%/*}" && : > "root$2"; fi
  mount --rbind "$1" "root$2"
  [ "${3:-}" != ro ] || mount -o remount,bind,ro "root$2"
}
for folder in /lib /lib64 /usr/lib /usr/share /proc /dev; do [ ! -d $folder ] || bind $folder $folder; done
bind "$(dirname "$(dirname "$(node -p process.execPath)")")" /node
bind data /app/data && bind store /app/store && bind "$2" /app/charge-request.mjs
mkdir -p root/etc
echo '127.0.0.1 host.docker.internal' > root/etc/hosts && echo 'hosts: files' > root/etc/nsswitch.conf
printf %s "$3" > root/app/host.mjs
shift 3
IFS=:
for volume; do bind $volume; done
exec env -i "$(PATH=$PATH:/usr/sbin:/sbin command -v chroot)" root /node/bin/node /app/host.mjs
"#;

/// The first block in this language in the guide's section on the handler.
fn block(language: &str) -> &'static str {
    let (_, section) = GUIDE.split_once("### Serving the agent's requests").unwrap();
    let (_, rest) = section.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
#[ignore = "needs Node, and the right to make user and mount namespaces"]
fn the_guides_handler_serves_a_poll_from_inside_the_container() {
    // This late, the poll that raises also sends the notice.
    let sim = Sim::serve(23);
    sim.world().book(0, "trip", 150);
    let outside = |path: &str| sim.host.0.join(path);
    for folder in [
        "etc/nanoclaw-charge",
        "var/lib/nanoclaw-charge",
        "tessl-workspace/.tessl/plugins",
        "usr/local/bin",
    ] {
        fs::create_dir_all(outside(folder)).unwrap();
    }
    fs::rename(outside("plugins"), outside("tessl-workspace/.tessl/plugins/jbaruch")).unwrap();
    fs::rename(outside("ca.pem"), outside("etc/nanoclaw-charge/gateway-ca.pem")).unwrap();
    std::os::unix::fs::symlink(POLL, outside("usr/local/bin/charge-poll")).unwrap();
    let own_config = fs::read_to_string(sim.config()).unwrap();
    let url = own_config.split('"').find(|part| part.starts_with("http://")).unwrap();
    let url = url.replace("127.0.0.1", "host.docker.internal");
    let config = block("toml").replace("http://x:aoc_token@host.docker.internal:10255", &url);
    assert!(config.contains(&url));
    let config_file = outside("etc/nanoclaw-charge/config.toml");
    fs::write(&config_file, config).unwrap();
    fs::set_permissions(config_file, Permissions::from_mode(0o600)).unwrap();

    let task = task('a', json!({ "schema_version": 1, "operation": "poll" }));
    let host = format!(
        "import {{ handleChargeRequest }} from './charge-request.mjs';
         const task = {task}, sourceFolder = {FOLDER:?};
         {}",
        block("js")
    );
    // The checkout stands in for the machine's root too.
    let volumes = block("yaml").lines().filter_map(|line| line.trim().strip_prefix("- "));
    let mut unshare = Command::new("unshare");
    unshare.args(["--map-root-user", "--mount", "sh", "-c", CONTAINER, "sh"]).arg(&sim.host.0);
    let run =
        Run::of(unshare.args([HANDLER, &host]).args(volumes.map(|it| format!("./{it}"))), b"");
    assert_eq!((run.code, &*run.err), (Some(0), ""));

    let data = &reply(&sim)["data"];
    assert_eq!(json!([data["items"][0]["kind"], data["notice"]]), json!(["raised", "submitted"]));
    assert_eq!(sim.world().notices.len(), 1);
    assert_eq!(fs::read_dir(outside("var/lib/nanoclaw-charge/history")).unwrap().count(), 1);
}
