package mcpserver

import "testing"

func TestRunningCallsHoldBoundedArguments(t *testing.T) {
	var calls inFlight
	largest := flight{func() {}, maxRequest}
	if calls.add("1", largest) != nil || calls.add("2", largest) != nil || calls.add("3", largest) == nil {
		t.Fatal("two of the largest requests must run at once, and no third")
	}
	calls.cancel("1")
	calls.remove("1")
	if calls.add("3", largest) != nil || calls.add("4", largest) == nil {
		t.Error("a cancelled call must give its room back, once")
	}
}
