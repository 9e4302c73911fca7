package builtin

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cinch/engine/tool"
	"cinch/skills"
)

// relocate points a command's /skills/NAME paths at the real folder, where the
// sandbox cannot mount that folder at /skills.
func relocate(command string, stage skills.Stage) (string, error) {
	if !strings.Contains(command, skills.Root+"/") {
		return command, nil
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return "", tool.Errorf(tool.BadArgs, "The command is not valid shell: %v.", err)
	}
	folder := filepath.ToSlash(stage.Folder)
	quoted, err := syntax.Quote(folder, syntax.LangPOSIX)
	if err != nil {
		return "", err
	}
	// The folder may hold spaces or quotes, so each path is spelled for the quoting that surrounds it.
	spelling := func(at int) string {
		spelled := quoted
		syntax.Walk(script, func(node syntax.Node) bool {
			if node == nil || at < int(node.Pos().Offset()) || at >= int(node.End().Offset()) {
				return true
			}
			switch node.(type) {
			case *syntax.SglQuoted:
				spelled = "'" + quoted + "'"
			case *syntax.DblQuoted:
				spelled = `"` + quoted + `"`
			case *syntax.CmdSubst:
				spelled = quoted
			}
			return true
		})
		return spelled
	}
	paths := regexp.MustCompile(`(?:^|[\s"'=:(<;|&])(` + skills.Root + `)/([^\s/"';|&)]+)`)
	for _, match := range slices.Backward(paths.FindAllStringSubmatchIndex(command, -1)) {
		if slices.Contains(stage.Names, command[match[4]:match[5]]) {
			command = command[:match[2]] + spelling(match[2]) + command[match[3]:]
		}
	}
	return command, nil
}
