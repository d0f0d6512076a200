// Package proctable reads the system's table of processes, and changes nothing. A process that has gone,
// or that may not be read, gives zero values. It imports nothing of the product.
package proctable

import "slices"

// Tree holds the children of each process, as they were at one moment.
type Tree map[int][]int

// ReadTree asks every process for its parent.
func ReadTree() Tree {
	children := Tree{}
	for child, parent := range parents() {
		children[parent] = append(children[parent], child)
	}
	return children
}

// Family lists a process and its descendants, parents first.
func (t Tree) Family(pid int) []int {
	found := []int{pid}
	for at := 0; at < len(found); at++ {
		// Windows reuses the id of a parent that has gone, which can close a circle.
		found = append(found, slices.DeleteFunc(slices.Clone(t[found[at]]), func(child int) bool { return child == pid })...)
	}
	return found
}
