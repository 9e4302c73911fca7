package plan

import "testing"

func TestAPlanIsHeldToTheFilesAndTheWorkThatWereAskedFor(t *testing.T) {
	files := map[string]string{
		"Dockerfile": "FROM a:1\n", "v.yaml": "n: 1\nm: 50\n", "a.svg": "", "b.txt": "", "c.css": "", "c.js": "",
		"api.py": "def halt(n):\n    return send(n)\n", "wire.py": "def send(n):\n    return n\n",
	}
	for _, c := range [][3]string{
		{"Scale v.yaml to 2", "EDIT v.yaml: set n to 2\nRUN kubectl apply -f v.yaml", "edit v.yaml: set n to 2"},
		{"Scale v.yaml to 2 and apply it", "EDIT v.yaml: set n to 2\nRUN kubectl apply -f v.yaml", "edit v.yaml: set n to 2\nrun kubectl apply -f v.yaml"},
		{"Move the Dockerfile to ruby 3", "RUN docker pull ruby:3", "edit Dockerfile"},
		{"Which images are there?", "RUN docker images", "run docker images"},
		{"Put the svg files in art", "RUN mv a.svg b.txt art/\nRUN mv c.js art/", "run mv a.svg art/"},
		{"Put the svg files and b.txt in art", "RUN mv a.svg b.txt art/", "run mv a.svg b.txt art/"},
		{"Discard my changes to c.css, but keep the ones in c.js", "RUN git checkout c.js\nRUN git checkout -- c.css", "run git checkout -- c.css"},
		{"Raise what is below 30 in v.yaml to 30", "EDIT v.yaml: change n from 1 to 30\nEDIT v.yaml: change m from 50 to 30", "edit v.yaml: change n from 1 to 30"},
		{"halt in api.py must send twice", "EDIT wire.py: send twice", "edit api.py"},
		{"Give api.py a go function", "EDIT api.py: add go\nEDIT api.py: put go last\nRUN ls", "edit api.py\nrun ls"},
		{"Tidy v.yaml", "EDIT v.yaml: set n to 2\nEDIT v.yaml: add a title", "edit v.yaml: set n to 2\nedit v.yaml: add a title"},
		{"Keep m in v.yaml under 30", "EDIT v.yaml: change m from 50 to 30", "edit v.yaml: change m from 50 to 30"},
		{"Write a test for halt in api.py", "CREATE test_api.py: a test", "create test_api.py: a test"},
		{"Update b.txt from the site", "RUN curl -o b.txt example.com", "run curl -o b.txt example.com"},
		{"Start tracking b.txt", "RUN git add b.txt\nRUN git commit -m x", "run git add b.txt"},
		{"Delete the pictures and leave b.txt alone", "RUN rm a.svg b.txt", "run rm a.svg"},
		{"Rename halt to stop", "EDIT api.py: rename halt to stop\nEDIT wire.py: rename send to stop_send", "edit api.py: rename halt to stop"},
		{"Which port is in v.yaml?", "RUN docker ps", ""},
		{"Pack it all", "RUN tar cf a.tar .\nRUN mv a.tar /path/to/x\nRUN touch b.txt\nRUN NONE (no more)", "run tar cf a.tar ."},
		{"Count each", "1. RUN for f in *; do\n2.  RUN wc $f\ndone\n3. RUN ls", "run for f in *; do\nwc $f\ndone\nrun ls"},
		{"Which is longest?", "RUN wc -l * | sort -nr", "run wc -l * | grep -v ' total$' | sort -nr"},
	} {
		read, _ := Parse(c[1])
		scene := sceneOf(c[0], files)
		if got := spelled(scene.Aimed(scene.Vet(read.Steps))); got != c[2] {
			t.Errorf("%q for %q gave %q", c[1], c[0], got)
		}
	}
}

func TestWhatTheRequestOrAHeadingSettles(t *testing.T) {
	const jobs = "0 2 * * * bin/prune\n0 2 * * 1 bin/report\n"
	for _, c := range [][4]string{
		{jobs, "change line 2", "Run report at 4:05 pm instead of 02:00", "0 2 * * * bin/prune\n5 16 * * 1 bin/report\n"},
		{jobs, "add a line", "Also run report at 4:05", ""},
		{jobs, "change line 2", "Move report to 25:00", ""},
		{"# T\n\n## A\n\n### B\n```\n## x\n```\n\n## C\n", "delete the A section, including the heading", "", "# T\n\n## C\n"},
		{"[a]\nk = 1\n\n[b]\nk = 2\n", "remove section b", "", "[a]\nk = 1\n"},
		{"a:\n  n: 1\nb:\n  n: 1\n", "change b.n from 1 to 6", "b needs 6, and a stays", "a:\n  n: 1\nb:\n  n: 6\n"},
		{"#a_b 1\n# c = 2\n#d 3\n", "uncomment the lines with #a_b and c", "", "a_b 1\nc = 2\n#d 3\n"},
		{jobs, "add a line", "Schedule bin/clean at 4am, after the report", ""},
		{"[a]\nk = 1\n[[b]] # x\nk = 2\n", "remove the a section", "", "[[b]] # x\nk = 2\n"},
		{"# Build\nall:\n## Debug\nd:\n\ttrue\n", "remove the Debug section", "", ""},
		{"#port 80\n#host a\n", "uncomment port but not host", "", ""},
		{"[a]\nk = x\nn = 1\n", "set k to y and n to 2 in a", "", "[a]\nk = y\nn = 2\n"},
	} {
		if got, ok := Settled(c[0], c[1], c[2]); ok != (c[3] != "") || ok && got != c[3] {
			t.Errorf("%q for %q gave %q, %v", c[1], c[2], got, ok)
		}
	}
}

func TestAFlagThatADraftOnlyTestsIsDeclared(t *testing.T) {
	const draft = "args = p.parse_args()\nif args.dry_run:\n    pass\n"
	if got := Declared(draft, "add a --dry-run flag"); got != `p.add_argument("--dry-run", action="store_true")`+"\n"+draft {
		t.Errorf("got %q", got)
	}
}

func TestAConflictsMarksAreNoLinesToKeep(t *testing.T) {
	if got, ok := Revised("<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n", "a\nb\n", "merge both", false); got != "a\nb\n" || !ok {
		t.Errorf("got %q, %v", got, ok)
	}
}
