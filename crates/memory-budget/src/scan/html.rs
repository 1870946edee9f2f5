//! Where HTML blocks start and end.

use crate::lines::{is_blank, run_length, skip_spaces_and_tabs, skip_while};

/// Elements whose blocks run to a closing tag, across blank lines.
const RAW_TEXT_TAGS: [&str; 4] = ["pre", "script", "style", "textarea"];

/// The block-level elements of CommonMark 0.31.2, sorted.
#[rustfmt::skip]
const BLOCK_TAGS: [&str; 62] = [
    "address", "article", "aside", "base", "basefont", "blockquote", "body", "caption", "center",
    "col", "colgroup", "dd", "details", "dialog", "dir", "div", "dl", "dt", "fieldset",
    "figcaption", "figure", "footer", "form", "frame", "frameset", "h1", "h2", "h3", "h4", "h5",
    "h6", "head", "header", "hr", "html", "iframe", "legend", "li", "link", "main", "menu",
    "menuitem", "nav", "noframes", "ol", "optgroup", "option", "p", "param", "search", "section",
    "summary", "table", "tbody", "td", "tfoot", "th", "thead", "title", "tr", "track", "ul",
];

/// What ends an HTML block.
#[derive(Clone, Copy)]
pub(super) enum HtmlEnd {
    RawTextClosingTag,
    Text(&'static str),
    BlankLine,
}

impl HtmlEnd {
    pub(super) fn is_on(self, rest: &str) -> bool {
        match self {
            Self::RawTextClosingTag => memchr::memchr_iter(b'<', rest.as_bytes()).any(|at| {
                let tag = rest.as_bytes()[at..].strip_prefix(b"</").and_then(split_tag_name);
                matches!(tag, Some((name, [b'>', ..])) if is_among(&RAW_TEXT_TAGS, name))
            }),
            Self::Text(text) => rest.contains(text),
            Self::BlankLine => rest.is_empty(),
        }
    }
}

/// If `rest` starts an HTML block, what will end it.
pub(super) fn block_start(rest: &[u8], after_paragraph: bool) -> Option<HtmlEnd> {
    match rest.strip_prefix(b"<")? {
        [b'!', b'-', b'-', ..] => Some(HtmlEnd::Text("-->")),
        [b'?', ..] => Some(HtmlEnd::Text("?>")),
        [b'!', letter, ..] if letter.is_ascii_alphabetic() => Some(HtmlEnd::Text(">")),
        other if other.starts_with(b"![CDATA[") => Some(HtmlEnd::Text("]]>")),
        [b'/', tag @ ..] => tag_start(tag, true, after_paragraph),
        tag => tag_start(tag, false, after_paragraph),
    }
}

fn tag_start(tag: &[u8], is_closing: bool, after_paragraph: bool) -> Option<HtmlEnd> {
    let (name, after_name) = split_tag_name(tag)?;
    let name_ends = matches!(after_name.first(), None | Some(b' ' | b'\t' | b'>'));
    if name_ends && !is_closing && is_among(&RAW_TEXT_TAGS, name) {
        return Some(HtmlEnd::RawTextClosingTag);
    }
    if (name_ends || after_name.starts_with(b"/>")) && is_among(&BLOCK_TAGS, name) {
        return Some(HtmlEnd::BlankLine);
    }
    // Any other tag must be complete and alone on its line, and cannot interrupt a paragraph.
    if after_paragraph {
        return None;
    }
    let tag_end = if is_closing {
        skip_spaces_and_tabs(after_name)
    } else {
        let after_attributes = skip_attributes(after_name)?;
        after_attributes.strip_prefix(b"/").unwrap_or(after_attributes)
    };
    is_blank(tag_end.strip_prefix(b">")?).then_some(HtmlEnd::BlankLine)
}

fn is_among(sorted_tags: &[&str], name: &[u8]) -> bool {
    sorted_tags
        .binary_search_by(|tag| tag.bytes().cmp(name.iter().map(u8::to_ascii_lowercase)))
        .is_ok()
}

fn split_tag_name(tag: &[u8]) -> Option<(&[u8], &[u8])> {
    let length = run_length(tag, |byte| byte.is_ascii_alphanumeric() || byte == b'-');
    tag.first()?.is_ascii_alphabetic().then(|| tag.split_at(length))
}

/// What follows a tag's attributes and the white space after them, unless a value is malformed.
fn skip_attributes(mut rest: &[u8]) -> Option<&[u8]> {
    loop {
        let name = skip_spaces_and_tabs(rest);
        let starts_name = matches!(name.first(), Some(b'A'..=b'Z' | b'a'..=b'z' | b'_' | b':'));
        if name.len() == rest.len() || !starts_name {
            return Some(name);
        }
        rest = skip_while(name, |byte| byte.is_ascii_alphanumeric() || b"_:.-".contains(&byte));
        if let Some(value) = skip_spaces_and_tabs(rest).strip_prefix(b"=") {
            rest = skip_attribute_value(skip_spaces_and_tabs(value))?;
        }
    }
}

fn skip_attribute_value(value: &[u8]) -> Option<&[u8]> {
    if let [quote @ (b'"' | b'\''), quoted @ ..] = value {
        return skip_while(quoted, |byte| byte != *quote).get(1..);
    }
    // NUL stands for U+FFFD, so it is no control character here.
    let rest = skip_while(value, |byte| (byte > b' ' || byte == 0) && !b"\"'=<>`".contains(&byte));
    (rest.len() < value.len()).then_some(rest)
}
