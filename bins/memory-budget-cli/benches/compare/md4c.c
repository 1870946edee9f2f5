/* The benchmark's C contestant. Usage: md4c EXEMPT_NAME < MEMORY.md
 *
 * It does what the benchmark's documents need and no more: LF endings, ATX headings, no entities
 * in names, ASCII case folding and no UTF-8 check. Each omission is in its favour. */
#include <md4c.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static char source[64 << 20];

struct scan {
    const char *exempt_name;
    const char *end;
    const char *counted_to; /* Everything before this is in the totals. */
    size_t total_chars, exempt_chars, sections;
    unsigned depth, level; /* The level is 0 outside a section's heading. */
    const char *body;      /* Just past the last heading's line. */
    char name[1024];
    size_t name_length;
    bool exempt, under_exempt_title;
};

static size_t count_scalars(const char *from, const char *to) {
    size_t count = 0;
    for (; from < to; from++) count += (*from & 0xc0) != 0x80;
    return count;
}

/* Counts up to `to`, and completes the open section's record. */
static void close_section(struct scan *scan, const char *to) {
    const char *body = scan->sections ? scan->body : scan->counted_to;
    size_t body_chars = count_scalars(body, to);
    size_t chars = count_scalars(scan->counted_to, body) + body_chars;
    scan->total_chars += chars;
    scan->counted_to = to;
    if (scan->exempt) scan->exempt_chars += chars;
    if (scan->sections)
        printf("\"chars\":%zu,\"body_chars\":%zu,\"exempt\":%s}", chars, body_chars,
               scan->exempt ? "true" : "false");
}

// md4c fixes this callback's type, so `detail` cannot be const.
// cppcheck-suppress constParameterCallback
static int enter_block(MD_BLOCKTYPE type, void *detail, void *state) {
    struct scan *scan = state;
    if (++scan->depth == 2 && type == MD_BLOCK_H) {
        unsigned level = ((const MD_BLOCK_H_DETAIL *)detail)->level;
        scan->level = level <= 2 ? level : 0;
        scan->name_length = 0;
    }
    return 0;
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *state) {
    struct scan *scan = state;
    (void)type, (void)detail;
    scan->depth--;
    if (!scan->level) return 0;
    scan->name[scan->name_length] = '\0';
    bool named = strcasecmp(scan->name, scan->exempt_name) == 0;
    if (scan->level == 1) scan->under_exempt_title = named;
    scan->exempt = named || scan->under_exempt_title;
    printf("%s{\"heading\":\"%s\",", scan->sections++ ? "," : "", scan->name);
    scan->level = 0;
    return 0;
}

static int on_span(MD_SPANTYPE type, void *detail, void *state) {
    (void)type, (void)detail, (void)state;
    return 0;
}

static int on_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *state) {
    struct scan *scan = state;
    if (!scan->level || (type != MD_TEXT_NORMAL && type != MD_TEXT_CODE)) return 0;
    if (scan->name_length == 0) {
        /* md4c reports no positions, but its text points into the source. */
        const char *line = text;
        while (line > source && line[-1] != '\n') line--;
        close_section(scan, line);
        const char *ending = memchr(text, '\n', (size_t)(scan->end - text));
        scan->body = ending ? ending + 1 : scan->end;
    }
    if (scan->name_length + size >= sizeof scan->name) return 1;
    memcpy(scan->name + scan->name_length, text, size);
    scan->name_length += size;
    return 0;
}

int main(int argc, char **argv) {
    size_t size = fread(source, 1, sizeof source, stdin);
    if (argc != 2 || !feof(stdin)) return 1;
    struct scan scan = {.exempt_name = argv[1], .end = source + size, .counted_to = source};
    const MD_PARSER parser = {.enter_block = enter_block, .leave_block = leave_block,
                              .enter_span = on_span, .leave_span = on_span, .text = on_text};
    static char output[64 << 10];
    setvbuf(stdout, output, _IOFBF, sizeof output);
    printf("{\"sections\":[");
    if (md_parse(source, (MD_SIZE)size, &parser, &scan) != 0) return 1;
    close_section(&scan, scan.end);
    printf("],\"total_chars\":%zu,\"counted_chars\":%zu}\n", scan.total_chars,
           scan.total_chars - scan.exempt_chars);
    return 0;
}
