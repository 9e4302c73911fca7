package builtin

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"cinch/engine/tool"
	"cinch/skills/secret"
)

// fileTool gives rules a path as the file's own name in the workspace, however it was written or linked to.
type fileTool struct {
	tool.Tool
	config Config
}

func (f fileTool) Normalize(ctx context.Context, request tool.Request) json.RawMessage {
	var args map[string]any
	if json.Unmarshal(request.Args, &args) != nil {
		return request.Args
	}
	written, _ := args["path"].(string)
	if written == "" || strings.HasPrefix(written, tool.ResultScheme) || strings.HasPrefix(written, jobScheme) {
		return request.Args
	}
	meant := f.config.FileMeant(written, request.Tool != "write_file")
	if part := filePart.FindStringSubmatch(written); request.Tool == "read_file" && part != nil && !f.config.has(meant) && f.config.has(part[1]) {
		meant = part[1]
		addPart(args, part)
	}
	// A path that cannot be located is refused when the call is planned.
	where, err := f.config.locate(ctx, request, meant)
	// A secret keeps the name that shows it to be one.
	keepsName := where.secret && !secret.Named(where.name) && secret.Named(meant) && !slices.Contains(f.config.knownSecrets(), where.abs())
	if args["path"] = meant; err == nil && !keepsName && where.name != meant {
		if args["path"] = where.name; strings.HasSuffix(written, "/") && !where.exists() {
			args["path"] = where.name + "/"
		}
	}
	if args["path"] == written {
		return request.Args
	}
	return json.RawMessage(jsonText(args))
}

// filePart is a path with lines or a definition's name after it, as tools print them.
var filePart = regexp.MustCompile(`^(.+?\.\w+)(?:::?|#)(?:(\d{1,9})(?:-(\d{1,9}))?|([\pL_$][\pL\pN_$.:]*))$`)

func addPart(args map[string]any, part []string) {
	first, _ := strconv.Atoi(part[2])
	last, _ := strconv.Atoi(part[3])
	if part[4] != "" {
		args["name"] = part[4]
	} else if args["offset"] = first; last >= first {
		args["limit"] = last - first + 1
	}
}

func (c Config) has(name string) bool {
	_, err := os.Lstat(c.absolute(name))
	return err == nil
}

// FileMeant mends a path that does not exist, where exactly one that does is written the same to the eye: in another Unicode
// form or, with spacing, with other spaces. Models put spaces between Chinese and digits, and cannot type a narrow one.
func (c Config) FileMeant(written string, spacing bool) string {
	if c.has(written) || !filepath.IsLocal(written) {
		return written
	}
	shape := norm.NFC.String
	if spacing {
		shape = func(name string) string { return strings.Join(strings.Fields(norm.NFKC.String(name)), "") }
	}
	meant := ""
	for part := range strings.SplitSeq(filepath.ToSlash(written), "/") {
		if !c.has(filepath.Join(meant, part)) {
			entries, _ := os.ReadDir(c.absolute(meant))
			if entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return shape(e.Name()) != shape(part) }); len(entries) == 1 {
				part = entries[0].Name()
			}
		}
		meant = filepath.Join(meant, part)
	}
	if meant == filepath.Clean(written) {
		return written
	}
	return filepath.ToSlash(meant)
}
