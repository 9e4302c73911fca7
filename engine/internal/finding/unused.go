package finding

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	disused     = regexp.MustCompile(`(?i)\b(?:unused|unreferenced|orphan\w*)\b|(?:n['’]t|\bnot|\bnever|\bnothing|\bno longer|\bnobody|\bno \w+) (?:\w+ )?(?:used|uses|referenced|references|refers|linked|links|imported|imports)\b|\b(?:none of|no|neither) (?:[\w./]+ ){1,6}(?:uses?|refers?|references?|links?|mentions?)\b`)
	ofCode      = regexp.MustCompile(`(?i)\b(?:imports|functions?|variables?|class(?:es)?|rules|selectors|keys|packages|dependenc\w+|lines|code)\b`)
	ofImages    = regexp.MustCompile(`(?i)\b(?:images|pictures|icons|photos)\b`)
	image       = regexp.MustCompile(`(?i)\.(?:jpe?g|png|gif|webp|svg|ico)$`)
	requirement = regexp.MustCompile(`(?m)^[A-Za-z][\w-]*`)
)

// UnusedFiles are those of the folder that a request names which no other file mentions, for a request about just that.
// ok is false for any other request.
func UnusedFiles(request string, files []string, text func(path string) string) (unused []string, ok bool) {
	if !disused.MatchString(request) || ofCode.MatchString(request) {
		return nil, false
	}
	var folders []string
	for _, file := range files {
		folder := path.Dir(file)
		if folder != "." && !slices.Contains(folders, folder) && regexp.MustCompile(`(?i)\b(?:in|under|from|inside|of) (?:the )?`+regexp.QuoteMeta(folder)+`(?:/?(?:[\s,]|\.?$|\. ))`).MatchString(request) {
			folders = append(folders, folder)
		}
	}
	if len(folders) != 1 {
		return nil, false
	}
	for _, file := range files {
		name := path.Base(file)
		// Code names a module without its extension.
		if slices.Contains([]string{".py", ".js", ".ts"}, path.Ext(name)) {
			name = strings.TrimSuffix(name, path.Ext(name))
		}
		if path.Dir(file) == folders[0] && (image.MatchString(file) || !ofImages.MatchString(request)) && !strings.HasPrefix(name, "_") && !strings.HasPrefix(name, ".") && !mentioned(name, file, files, text) {
			unused = append(unused, file)
		}
	}
	return unused, true
}

// UnusedPackages are those of a requirements file that no Python file mentions, for a request about just that.
func UnusedPackages(request, list string, files []string, text func(path string) string) (unused []string) {
	if !disused.MatchString(request) || !strings.HasPrefix(path.Base(list), "requirements") {
		return nil
	}
	code := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return path.Ext(file) != ".py" })
	imports := func(file string) string {
		return strings.Join(regexp.MustCompile(`(?m)^\s*(?:import|from) .*`).FindAllString(text(file), -1), "\n")
	}
	for _, name := range requirement.FindAllString(text(list), -1) {
		// PyYAML is imported as yaml, and python-dotenv as dotenv.
		module := strings.ReplaceAll(strings.ToLower(name), "-", "_")
		if !mentioned(module, list, code, imports) && !mentioned(strings.TrimPrefix(strings.TrimPrefix(module, "python_"), "py"), list, code, imports) {
			unused = append(unused, name)
		}
	}
	return unused
}

func mentioned(name, home string, files []string, text func(path string) string) bool {
	mention := regexp.MustCompile(`(?i)(?:^|[^\w-])` + regexp.QuoteMeta(name) + `(?:$|\W)`)
	return slices.ContainsFunc(files, func(file string) bool { return file != home && mention.MatchString(text(file)) })
}
