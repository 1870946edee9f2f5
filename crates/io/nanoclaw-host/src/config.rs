//! `config.toml`: where the host and the gateway are. It grants no authority.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use charge_types::{Code, Result};
use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;
use rustix::fs::CWD;
use toml::Table;

use crate::Checkout;
use crate::files::{Links, read_regular, refuse};

const FIELDS: [&str; 5] = ["data_dir", "plugins_dir", "gateway_url", "gateway_ca", "state_dir"];

/// The settings. They have no `Debug`, because the URL holds the gateway's token.
pub struct Config {
    /// The host's folders.
    pub checkout: Checkout,
    /// The proxy URL.
    pub gateway_url: String,
    /// Where the history of polls is kept. `None` if it is not set and this user has no home.
    pub state_dir: Option<PathBuf>,
    gateway_ca: PathBuf,
}

impl Config {
    /// Reads the named file, or `nanoclaw-charge/config.toml` in the user's XDG config folder.
    pub fn load(named: Option<&Path>) -> Result<Self> {
        let path = match named {
            Some(path) => path.to_owned(),
            None => Xdg::new()
                .map_err(|_| Code::ConfigUnreadable.at("this user has no home folder"))?
                .config_dir()
                .join("nanoclaw-charge/config.toml"),
        };
        let at = |code: Code, fault: &dyn std::fmt::Display| {
            code.at(format_args!("{}: {fault}", path.display()))
        };
        let (bytes, metadata) = read_regular(CWD, &path, Links::Follow)
            .map_err(|error| refuse(Code::ConfigUnreadable, path.display(), &error))?;
        if metadata.uid() != rustix::process::geteuid().as_raw() || metadata.mode() & 0o077 != 0 {
            return Err(at(
                Code::ConfigExposed,
                &"must belong to this user and be closed to others",
            ));
        }
        Self::parse(&bytes, path.parent().unwrap_or(&path))
            .map_err(|fault| at(Code::ConfigInvalid, &fault))
    }

    /// `nanoclaw-charge` in the user's XDG state folder. `None` if this user has no home.
    pub fn default_state_dir() -> Option<PathBuf> {
        Some(Xdg::new().ok()?.state_dir()?.join("nanoclaw-charge"))
    }

    /// The bytes of the `gateway_ca` file.
    pub fn gateway_roots(&self) -> Result<Vec<u8>> {
        match read_regular(CWD, &self.gateway_ca, Links::Follow) {
            Ok((pem, _)) => Ok(pem),
            Err(error) => Err(refuse(Code::ConfigInvalid, "config file: gateway_ca", &error)),
        }
    }

    /// A relative path is taken from the file's own folder, since cron's is arbitrary.
    fn parse(bytes: &[u8], folder: &Path) -> Result<Self, String> {
        let text = str::from_utf8(bytes).map_err(|_| "not UTF-8; save it as UTF-8")?;
        // The error's `Display` would quote the line, which may hold the token.
        let table: Table = text.parse().map_err(|error: toml::de::Error| {
            let before = bytes.iter().take(error.span().map_or(0, |span| span.start));
            let line = 1 + before.filter(|byte| **byte == b'\n').count();
            format!("line {line}: {}; each line must be name = \"value\"", error.message())
        })?;
        if let Some(unknown) = table.keys().find(|key| !FIELDS.contains(&key.as_str())) {
            return Err(format!("{unknown:.20}: is not one of {}", FIELDS.join(", ")));
        }
        let field = |name: &str| match table
            .get(name)
            .ok_or(format!("{name}: is required"))?
            .as_str()
            .map(str::trim)
        {
            None | Some("") => Err(format!("{name}: must be nonempty text in quotes")),
            Some(text) if text.starts_with(['~', '$']) => {
                Err(format!("{name}: must be spelled out, without ~ or $"))
            }
            Some(text) => Ok(text),
        };
        let path = |name: &str| field(name).map(|text| folder.join(text));
        let checkout = Checkout { data_dir: path("data_dir")?, plugins_dir: path("plugins_dir")? };
        let state_dir = if table.contains_key("state_dir") {
            Some(path("state_dir")?)
        } else {
            Self::default_state_dir()
        };
        Ok(Self {
            state_dir,
            checkout,
            gateway_url: field("gateway_url")?.to_owned(),
            gateway_ca: path("gateway_ca")?,
        })
    }
}
