// Package proctable reads the system's table of processes, and changes nothing. A process that has gone,
// or that may not be read, gives zero values. It imports nothing of the product.
package proctable

// Family lists a process and its descendants, parents first.
func Family(pid int) []int {
	_, rootBorn := origin(pid)
	children := map[int][]int{}
	for _, each := range PIDs() {
		// Windows keeps the id of a parent that has ended, and gives that id out again.
		if parent, born := origin(each); born >= rootBorn && each != pid {
			children[parent] = append(children[parent], each)
		}
	}
	found := []int{pid}
	for at := 0; at < len(found); at++ {
		found = append(found, children[found[at]]...)
	}
	return found
}
