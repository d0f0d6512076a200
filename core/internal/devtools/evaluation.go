package devtools

import "github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"

// Evaluation is the reply to Runtime.evaluate or Runtime.callFunctionOn, whose value decodes as V.
type Evaluation[V any] struct {
	Result Remote[V] `json:"result"`
	// Thrown is nil unless the script threw.
	Thrown *Thrown `json:"exceptionDetails"`
}

// Remote is what a script gave: a value, a handle, or a deep serialization, as it was asked for.
type Remote[V any] struct {
	Value    V         `json:"value"`
	ObjectID string    `json:"objectId"`
	Deep     codec.Raw `json:"deepSerializedValue"`
}

// Thrown is an exception that a script did not catch.
type Thrown struct {
	Exception struct {
		// Description is the message, then the stack.
		Description string `json:"description"`
	} `json:"exception"`
}
