package finding

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	lacking = regexp.MustCompile(`(?i)\b(?:lacks?|missing|(?:n['’]t|not) (?:yet )?(?:listed|in|there|have|set)|fallen behind|out of sync)\b`)
	setting = regexp.MustCompile(`(?m)(?:^[ \t]*(?:export )?|[{,] *)(("?)([\w.-]+)"?[ \t]*[=:][ \t]*(?:"[^"\n]*"|[^\s{}\[\],"][^\n\r,}]*))`)
	isCode  = regexp.MustCompile(`\.(?:py|js|ts|go|sh|md|html|css|log|csv)$`)
	fromEnv = regexp.MustCompile(`(?:environ(?:\.get)?[\[(]|[Gg]etenv\(|process\.env\.)["']?([A-Z]\w*)`)
)

// Gap is the settings that a file lacks, as they are written in Source.
type Gap struct {
	File, Source string
	Settings     []string
}

func (g Gap) String() string {
	return fmt.Sprintf("%s lacks only these of %s: %s", g.File, g.Source, strings.Join(g.Settings, ", "))
}

// Gaps compares the keys of files, for a request about what one lacks. The source is the file with the most of them, or the code that reads them.
// files are those that the model has been shown whole.
func Gaps(request string, files []string, text func(path string) string) (gaps []Gap) {
	if !lacking.MatchString(request) {
		return nil
	}
	settings := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return isCode.MatchString(file) || len(Keys(text(file))) == 0 })
	if named := slices.DeleteFunc(slices.Clone(settings), func(file string) bool { return !isNamed(file, request) }); len(named) > 1 {
		settings = named
	}
	if len(settings) == 0 {
		return nil
	}
	source := slices.MaxFunc(settings, func(a, b string) int { return len(Keys(text(a))) - len(Keys(text(b))) })
	offered := text(source)
	if len(settings) == 1 {
		source, offered = "the code", ""
		for _, file := range files {
			for _, m := range fromEnv.FindAllStringSubmatch(text(file), -1) {
				offered += m[1] + "=\"\"\n"
			}
		}
	}
	for _, file := range settings {
		gap, has, shares := Gap{File: file, Source: source}, Keys(text(file)), false
		for _, m := range setting.FindAllStringSubmatch(offered, -1) {
			if shares = shares || slices.Contains(has, m[3]); !slices.Contains(has, m[3]) {
				gap.Settings, has = append(gap.Settings, strings.Replace(strings.TrimSpace(m[1]), `=""`, "=", 1)), append(has, m[3])
			}
		}
		if shares && len(gap.Settings) > 0 {
			gaps = append(gaps, gap)
		}
	}
	if named := slices.DeleteFunc(slices.Clone(gaps), func(gap Gap) bool { return !isNamed(gap.File, request) }); len(named) > 0 {
		return named
	}
	return gaps
}

var key = regexp.MustCompile(`(?m)(?:^[ \t]*(?:export )?|[{,] *)"?([\w.-]+)"?[ \t]*[=:]`)

// Keys lists the keys that a text sets.
func Keys(text string) (keys []string) {
	for _, m := range key.FindAllStringSubmatch(text, -1) {
		keys = append(keys, m[1])
	}
	return keys
}

func isNamed(file, request string) bool {
	base := path.Base(file)
	stem := strings.TrimSuffix(base, path.Ext(base))
	return strings.Contains(request, base) || len(stem) > 2 && regexp.MustCompile(`(?i)\b`+regexp.QuoteMeta(stem)).MatchString(request)
}
