package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	// The tests run the built program. This ties their cached results to its source.
	_ "cinch/ui/cli"
)

// binary is the real program, built once for all tests.
var binary string

// builtVariable hands the program to this test binary when a test runs that again.
const builtVariable = "CINCH_TEST_BUILT"

func TestMain(m *testing.M) {
	if binary = os.Getenv(builtVariable); binary != "" {
		m.Run()
		return
	}
	folder, err := os.MkdirTemp("", "cinch-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	if output, err := exec.Command("go", "build", "-o", folder, "cinch").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("build cinch: %v\n%s", err, output))
	}
	binary = filepath.Join(folder, "cinch")
	// No test may find a server of the machine that runs it.
	os.Setenv("CINCH_DETECT_PORTS", "none")
	m.Run()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
