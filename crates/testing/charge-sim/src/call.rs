//! One request, taken apart.

use serde_json::Value;

pub(crate) struct Call {
    pub(crate) method: String,
    pub(crate) host: String,
    pub(crate) path: String,
    query: Vec<(String, String)>,
}

impl Call {
    pub(crate) fn parse(method: &str, url: &str) -> Self {
        let (address, query) = url.split_once('?').unwrap_or((url, ""));
        let (host, path) = address
            .strip_prefix("https://")
            .and_then(|rest| rest.split_once('/'))
            .expect("an HTTPS URL");
        let query = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        Self { method: method.to_owned(), host: host.to_owned(), path: format!("/{path}"), query }
    }

    pub(crate) fn query(&self, name: &str) -> Option<&str> {
        self.query.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn describe(&self) -> String {
        let query: Vec<_> =
            self.query.iter().map(|(key, value)| format!("{key}={value}")).collect();
        format!("{} {}{}?{}", self.method, self.host, self.path, query.join("&"))
    }
}

/// A reply's body. This is much quicker than `to_string`, which goes through a formatter.
pub(crate) fn text(body: &Value) -> String {
    serde_json::to_string(body).unwrap()
}
