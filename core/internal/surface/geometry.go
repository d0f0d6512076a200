package surface

// Point is a place. Whoever holds one says in which pixels.
type Point struct {
	X float64 `json:"x" required:"true"`
	Y float64 `json:"y" required:"true"`
}

// Rect is an area. That of a Placement is in device-independent pixels of the window's content.
type Rect struct {
	X      float64 `json:"x" required:"true"`
	Y      float64 `json:"y" required:"true"`
	Width  float64 `json:"width" required:"true" above:"0"`
	Height float64 `json:"height" required:"true" above:"0"`
}

// Holds reports whether the point lies in the area.
func (r Rect) Holds(p Point) bool {
	return p.X >= r.X && p.Y >= r.Y && p.X < r.X+r.Width && p.Y < r.Y+r.Height
}
