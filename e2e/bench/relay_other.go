//go:build !linux

package main

import "os"

func polledStdin() *os.File { return os.Stdin }
