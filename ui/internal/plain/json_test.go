package plain

import "testing"

func TestJSONEscapesWhatATerminalWouldObey(t *testing.T) {
	if got := string(JSON([]byte("\"é\x7f\u009b\u202e\"\n"))); got != `"é\u007f\u009b\u202e"`+"\n" {
		t.Errorf("got %q", got)
	}
}
