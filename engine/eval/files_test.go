package eval

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"cinch/engine/sandbox"
)

func TestScratchIsRemovedWithItsReadOnlyFolders(t *testing.T) {
	folder, err := files{"locked/closed/a.txt": {}}.inScratchFolder()
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(os.Chmod(filepath.Join(folder, "locked", "closed"), 0), os.Chmod(filepath.Join(folder, "locked"), 0o555), sandbox.RemoveScratch(folder)); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder is still there: %v", err)
	}
}
