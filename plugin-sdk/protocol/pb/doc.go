// Package pb is the code generated from plugin.proto. It imports only gRPC and
// protobuf.
package pb

//go:generate go run github.com/bufbuild/buf/cmd/buf@v1.75.0 generate
