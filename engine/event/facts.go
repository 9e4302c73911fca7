package event

import (
	"fmt"
	"strings"
)

// Facts are what the journal shows of a task, whatever its answer says.
type Facts struct {
	Changed []FileChange `json:"changed"`
	// Failed holds the commands and writes whose last try failed.
	Failed []Failure `json:"failed"`
	// Repository is set when git's refs, index or settings changed.
	Repository bool `json:"repository_changed,omitempty"`
	// Ended holds the commands of the background jobs that were ended with the run.
	Ended []string `json:"jobs_ended,omitempty"`
	// Incomplete is set when a call may have changed files that Changed lacks.
	Incomplete bool `json:"incomplete,omitempty"`
}

// FileChange is what a whole task did to one path.
type FileChange struct {
	Path string `json:"path"`
	// How is "created", "changed" or "removed".
	How string `json:"how"`
	// Shrunk is set when a step deleted most of the file's lines.
	Shrunk bool `json:"shrunk,omitempty"`
}

// The ways in which a path changes.
const (
	Created = "created"
	Changed = "changed"
	Removed = "removed"
)

// Failure is a call that failed. A command that ran has an ExitCode, and anything else an ErrorCode.
type Failure struct {
	Tool string `json:"tool"`
	// Command is the command, or the path or the arguments of another tool.
	Command   string `json:"command"`
	ExitCode  int    `json:"exit_code,omitempty"`
	ErrorCode string `json:"error_code,omitempty"`
}

// Lines words the facts for a person. Paths and commands are as they were written, so a terminal must escape them.
func (f Facts) Lines() (lines []string) {
	const mostPaths = 12
	for _, how := range []string{Created, Changed, Removed} {
		var paths []string
		for _, change := range f.Changed {
			if change.How == how && change.Shrunk {
				lines = append(lines, fmt.Sprintf("%s: %s, which lost most of its lines", how, change.Path))
			} else if change.How == how {
				paths = append(paths, change.Path)
			}
		}
		if len(paths) > mostPaths {
			paths = append(paths[:mostPaths], fmt.Sprintf("and %d more", len(paths)-mostPaths))
		}
		if len(paths) > 0 {
			lines = append(lines, how+": "+strings.Join(paths, ", "))
		}
	}
	switch {
	case f.Incomplete:
		lines = append(lines, "files may have changed that cinch could not watch")
	case len(f.Changed) == 0:
		lines = append(lines, "no file changed")
	}
	if f.Repository {
		lines = append(lines, "the git repository changed")
	}
	for _, command := range f.Ended {
		lines = append(lines, "ended while it still ran: "+strings.Join(strings.Fields(command), " "))
	}
	for _, failure := range f.Failed {
		lines = append(lines, failure.String())
	}
	return lines
}

func (f Failure) String() string {
	command := strings.Join(strings.Fields(f.Command), " ")
	if f.Tool != "shell" {
		command = strings.TrimSpace(f.Tool + " " + command)
	}
	if f.ErrorCode != "" {
		return fmt.Sprintf("failed (%s): %s", f.ErrorCode, command)
	}
	return fmt.Sprintf("failed (exit %d): %s", f.ExitCode, command)
}
