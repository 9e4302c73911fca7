//go:build unix

package sandbox

import (
	"errors"
	"os"
)

// Enter must be the first line of main and of TestMain.
func Enter() {}

type launcher struct{}

func (*launcher) probe(scratch) (Level, error) { return None, errors.ErrUnsupported }
func (*launcher) close()                       {}
func (*launcher) launch(Level, scratch, request, [3]*os.File) (tree, error) {
	return nil, errors.ErrUnsupported
}
func canWrite(string) bool { return false }
