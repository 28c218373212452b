package replay

const draftSuffix = "+draft"

// DraftTape returns a tape for calls that write cases. No suite prunes its folder.
func (s *Store) DraftTape(id string) *Tape {
	s.init()
	return s.newTape(s.folder(draftSuffix), id, forCase)
}
