package prompt

import "testing"

func TestEvidentCommands(t *testing.T) {
	files := func() []string { return []string{"all.csv", "other.csv", "q/a.csv", "q/b.csv"} }
	for _, c := range []struct {
		request string
		named   []string
		want    string
	}{
		{"run.sh says permission denied", []string{"run.sh"}, "chmod +x run.sh"},
		{"run.sh should not be executable", []string{"run.sh"}, ""},
		{"no, call it b.txt", nil, "mv d/a.txt d/b.txt"},
		{"copy c.txt, and call it b.txt", []string{"c.txt"}, ""},
		{"merge the tables in q/ into all.csv with one header", nil, "awk 'NR==1 || FNR>1' q/a.csv q/b.csv > all.csv"},
	} {
		if got := Evident(c.request, c.named, "d/a.txt", files); got != c.want {
			t.Errorf("%q gave %q", c.request, got)
		}
	}
}
