// Package proctable reads the system's table of processes, and changes nothing. A process that has gone,
// or that may not be read, gives zero values. It imports nothing of the product.
package proctable

// Family lists a process and its descendants, parents first.
func Family(pid int) []int {
	children := map[int][]int{}
	for child, parent := range parents() {
		if child != pid {
			children[parent] = append(children[parent], child)
		}
	}
	found := []int{pid}
	for at := 0; at < len(found); at++ {
		found = append(found, children[found[at]]...)
	}
	return found
}
