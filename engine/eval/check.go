package eval

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"cinch/engine/sandbox"
)

const (
	commandTimeout = 2 * time.Minute
	maxCheckedFile = 1 << 20
)

// check is a test of the end state: CEL, which may be written alone, or a command that must exit 0.
type check struct {
	CEL     *condition `json:"cel,omitempty"`
	Command command    `json:"command,omitempty"`
}

func (c *check) UnmarshalJSON(data []byte) error {
	if isText(data) {
		if err := decodeStrictly(data, &c.CEL); err != nil {
			return fmt.Errorf("%w; a shell command is written {command: …}", err)
		}
		return nil
	}
	var written struct {
		CEL          *condition
		Command, Run command
	}
	if err := decodeStrictly(data, &written); err != nil {
		return err
	}
	if *c = (check{written.CEL, append(written.Command, written.Run...)}); (c.CEL == nil) == (len(c.Command) == 0) {
		return errors.New("a check needs either cel or command")
	}
	return nil
}

func (c check) MarshalJSON() ([]byte, error) {
	if c.CEL != nil {
		return c.CEL.MarshalJSON()
	}
	return fmt.Appendf(nil, `{"command":%s}`, jsonText(c.Command)), nil
}

// command is a program and its arguments. Written as text, it is a line for sh.
type command []string

func (c *command) UnmarshalJSON(data []byte) error {
	if !isText(data) {
		return decodeStrictly(data, (*[]string)(c))
	}
	*c = command{"sh", "-c", ""}
	return decodeStrictly(data, &(*c)[2])
}

// failure says why the check does not hold, or is empty.
func (c check) failure(ctx context.Context, b Bench, workspace string, variables map[string]any) string {
	if c.CEL == nil {
		if err := b.command(ctx, workspace, c.Command, fmt.Sprint(variables["answer"])); err != nil {
			return fmt.Sprintf("the check `%s` failed: %v", strings.TrimPrefix(strings.Join(c.Command, " "), "sh -c "), err)
		}
		return ""
	}
	switch holds, err := c.CEL.holds(variables); {
	case err != nil:
		return fmt.Sprintf("the check %s failed: %v", c.CEL.source, err)
	case !holds:
		return fmt.Sprintf("the check %s is false", c.CEL.source)
	}
	return ""
}

// command runs a case's own command. It is confined like the agent's, since it may run what the agent wrote.
func (b Bench) command(ctx context.Context, workspace string, argv []string, input string) error {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	var output tail
	process, err := b.Sandbox.Start(ctx, sandbox.Policy{Writable: []string{workspace}, Hidden: b.Hidden}, sandbox.Command{
		Argv: argv, Dir: workspace, Stdin: strings.NewReader(input), Stdout: &output, Stderr: &output,
	})
	if err != nil {
		return err
	}
	code, err := process.Wait()
	if err := cmp.Or(ctx.Err(), err); err != nil || code == 0 {
		return err
	}
	return errors.New(strings.TrimSpace(fmt.Sprintf("exit %d %s", code, bytes.ToValidUTF8(output, nil))))
}

// tail keeps the end of a command's output.
type tail []byte

func (t *tail) Write(more []byte) (int, error) {
	const kept = 400
	*t = append(*t, more...)
	*t = (*t)[max(len(*t)-kept, 0):]
	return len(more), nil
}

// readWorkspace follows no link, since the agent may have made one to anywhere. A large file is cut.
func readWorkspace(workspace string) (map[string]string, error) {
	contents := map[string]string{}
	err := fs.WalkDir(os.DirFS(workspace), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			var content []byte
			content, err = readUpTo(filepath.Join(workspace, path), maxCheckedFile)
			contents[path] = strings.ToValidUTF8(string(content), "\uFFFD")
		}
		return err
	})
	return contents, err
}
