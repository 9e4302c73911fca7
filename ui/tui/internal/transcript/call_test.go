package transcript

import "testing"

func TestStreamedOutputShowsALinesLastState(t *testing.T) {
	var cell callCell
	for _, piece := range []string{"one\r", "\n10%\r", "30%\r50%", "\r\n"} {
		cell.stream(piece)
	}
	if want := "one\r\n50%\r\n"; cell.output != want {
		t.Errorf("got %q, want %q", cell.output, want)
	}
}
