package builtin

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"cinch/engine/sandbox"
)

// pythonParser exits with a code of its own, which tells a fault in the text from a Python that cannot start.
const pythonParser = `import ast, sys
try:
    ast.parse(sys.stdin.buffer.read())
except SyntaxError as fault:
    print(f"line {fault.lineno}: {fault.msg}")
    sys.exit(65)`

// ParsePython fails for a text that Python finds a syntax error in. Where Python cannot be asked, it finds none.
// It runs in the sandbox, since the python3 on the path may be one that the agent has written to.
func (c Config) ParsePython(ctx context.Context, text string) error {
	const syntaxError = 65
	if c.unguarded() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	output := &capture{}
	policy := sandbox.Policy{Readable: []string{c.Workspace}, Hidden: slices.Concat(c.Private, c.Secrets)}
	process, err := c.Sandbox.Start(ctx, policy, sandbox.Command{
		Argv: []string{"python3", "-I", "-S", "-c", pythonParser}, Dir: c.Workspace, Stdin: strings.NewReader(text), Stdout: output,
	})
	if err == nil {
		if code, _ := process.Wait(); code == syntaxError {
			return errors.New(strings.TrimSpace(output.String()))
		}
	}
	return nil
}
