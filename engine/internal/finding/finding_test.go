package finding

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestTally(t *testing.T) {
	const table = "id,port,state,kg\n1,\"Ayr, north\",lost,10\n2,Wick,lost,4\n3,Wick,safe,2.5\n4,Wick,lost,1\n"
	var log strings.Builder
	for i := range 60 {
		fmt.Fprintf(&log, "10:%02d %s status=%d %dms\n", i, []string{"/a", "/b", "/b", "/b", "/c"}[i%5], []int{200, 503}[i%2], i*37%60+480)
	}
	for _, c := range [][3]string{
		{"t.csv", "How many are lost?", "3 rows with lost"},
		{"t.csv", "How many in Wick are lost?", "2 rows with Wick and lost"},
		{"t.csv", "How many are lost and how many safe?", "3 rows with lost.\nt.csv has 1 rows with safe"},
		{"t.csv", "What is the total kg?", "total kg is 17.50"},
		{"t.csv", "What is the average kg of the lost ones?", "average kg is 5,"},
		{"t.csv", "Which port has the most kg?", "Ayr, north 10, Wick 7.50"},
		{"t.csv", "Which row is the heaviest?", "highest kg is 10,"},
		{"t.csv", "How many lost ones are over 3 kg?", ""},
		{"t.csv", "How many are not lost?", ""},
		{"t.csv", "What is the total kg for Perth?", ""},
		{"t.csv", "Which is the heaviest that wasn't lost?", ""},
		{"t.csv", "How many went astray?", ""},
		{"t.csv", "How many are lost, and why?", ""},
		{"w.log", "How many 503s, and which path has the most?", "30 lines with 503.\nCommonest in those, column by column: /b (18 times)"},
		{"w.log", "What was the slowest request?", "highest number is 539ms"},
		{"w.log", "How many 404s?", ""},
	} {
		clean := map[string]string{"t.csv": table, "w.log": log.String()}[c[0]]
		for _, text := range []string{clean, "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n") + "\r\n"} {
			if got := Tally(c[1], c[1], c[0], text); !strings.Contains(got, c[2]) || c[2] == "" && got != "" {
				t.Errorf("%q gave %q", c[1], got)
			}
		}
	}
}

func workspace(files map[string]string) ([]string, func(string) string) {
	return slices.Sorted(maps.Keys(files)), func(path string) string { return files[path] }
}

func TestGaps(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"[live.conf lacks only these of test.conf: C=3]":    {"test.conf": "A=1\nC=3\n", "live.conf": "A=9\n", "mine.conf": "A=0\n"},
		`[de.json lacks only these of en.json: "b": "Bye"]`: {"en.json": `{"a": "Hi", "b": "Bye"}`, "de.json": `{"a": "Tag"}`},
		"[.env lacks only these of the code: B=]":           {".env": "A=1\n", "m.py": `os.environ["A"], os.getenv("B")`},
		"[]": {"a.conf": "A=1\nB=2\n", "b.conf": "Z=1\n"},
	} {
		names, text := workspace(files)
		if got := fmt.Sprint(Gaps("Add what live is missing from test", names, text)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestUnusedAndDefined(t *testing.T) {
	names, text := workspace(map[string]string{
		"img/a.png": "", "img/big-a.png": "", "i.html": "<img src=img/big-a.png>",
		"requirements.txt": "PyYAML==6\nredis>=5\n", "m.py": "import yaml\n# redis\nload()", "n.py": "def load(): pass",
	})
	if got, ok := UnusedFiles("Delete what isn't used in img/", names, text); !ok || !slices.Equal(got, []string{"img/a.png"}) {
		t.Errorf("unused files: %q", got)
	}
	if _, ok := UnusedFiles("Delete everything in img/", names, text); ok {
		t.Error("a request about all files was read as one about unused ones")
	}
	if got := UnusedPackages("Drop the unused ones", "requirements.txt", names, text); !slices.Equal(got, []string{"redis"}) {
		t.Errorf("unused packages: %q", got)
	}
	if got := Definition("Where is load defined?", names, text); got != "load is defined in n.py." {
		t.Errorf("definition: %q", got)
	}
}
