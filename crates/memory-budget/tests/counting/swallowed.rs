//! Exempt headings that CommonMark reads as text.

use memory_budget::RawBlock::{Html, OpenFence};
use memory_budget::measure;

use crate::policy;

#[test]
fn only_a_top_level_html_block_or_unclosed_fence_swallows_an_exempt_heading() {
    for (source, expected) in [
        ("<agent-memory>\n## Rules\n", &[(2, Html, 1)][..]),
        ("---\na: b\n---\n<!--\r\n\r\n # 🚨 **RULES** #\r\n-->\n", &[(6, Html, 4)]),
        ("```\n# Rules\n```\n~~~\n# Rules\n\n## Йод", &[(5, OpenFence, 4), (7, OpenFence, 4)]),
        ("<div>\n# Rules\n\n```\n# Rules\n```\n", &[(2, Html, 1)]),
        ("- ```\n```\n# Rules\n", &[(3, OpenFence, 2)]),
        ("<agent-memory>\n\n## Rules\n", &[]),
        ("<!-- note -->\n## Rules\n", &[]),
        ("<div>\n### Rules\n## Old rules\n    # Rules\n#Rules\n", &[]),
        ("- ```\n  # Rules\n", &[]),
    ] {
        let policy = policy();
        let usage = measure(source.as_bytes(), &policy).unwrap();
        let found: Vec<_> =
            usage.swallowed().iter().map(|it| (it.line, it.by, it.block_line)).collect();
        assert_eq!(found, expected, "{source:?}");
    }
}
