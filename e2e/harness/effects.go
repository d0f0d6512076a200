package harness

// Effects returns the effects of one kind that a reply carries.
func (r Reply) Effects(kind string) (effects []Reply) {
	for _, effect := range r.List("effects") {
		if effect.Str("kind") == kind {
			effects = append(effects, effect)
		}
	}
	return effects
}

// Effect returns the one effect of a kind that the reply carries, or else a later reply of the only session.
func (s *Server) Effect(reply Reply, kind string) Reply {
	s.t.Helper()
	Eventually(s.t, "an effect of kind "+kind, func() bool {
		if len(reply.Effects(kind)) > 0 {
			return true
		}
		reply = s.OK("electron_console_logs", A{"limit": 1})
		return false
	})
	effects := reply.Effects(kind)
	if len(effects) > 1 {
		s.t.Errorf("got %d effects of kind %s, want one: %v", len(effects), kind, reply.Get("effects"))
	}
	return effects[0]
}
