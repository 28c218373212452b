package orders

import (
	"encoding/json"
	"errors"
	"os"
)

// Books is all that the shop keeps.
type Books struct {
	Orders  map[int]Order `json:"orders"`
	Refunds []Refund      `json:"refunds"`
}

// An Order is one purchase.
type Order struct {
	Item   string `json:"item"`
	Cents  int    `json:"cents"`
	Status string `json:"status"`
	// DaysHeld is how long ago it was delivered.
	DaysHeld int `json:"days_held,omitzero"`
}

// A Refund is money that was paid back.
type Refund struct {
	Order int `json:"order"`
	Cents int `json:"cents"`
}

// A Store keeps the books in a file, where a real shop would have a database.
type Store struct{ path string }

// OpenSample returns a store of its own, with a few orders in it. The caller must close it.
func OpenSample() (*Store, error) {
	f, err := os.CreateTemp("", "orders-*.json")
	if err != nil {
		return nil, err
	}
	s := &Store{f.Name()}
	err = errors.Join(f.Close(), s.write(Books{
		Orders: map[int]Order{
			1001: {Item: "desk lamp", Cents: 3900, Status: "processing"},
			1002: {Item: "kettle", Cents: 2500, Status: "shipped"},
			1003: {Item: "teapot", Cents: 1850, Status: "delivered", DaysHeld: 5},
			1004: {Item: "wool rug", Cents: 12000, Status: "processing"},
			1005: {Item: "toaster", Cents: 4400, Status: "delivered", DaysHeld: 31},
			1006: {Item: "mirror", Cents: 6000, Status: "cancelled"},
			1007: {Item: "clock", Cents: 2200, Status: "delivered", DaysHeld: 30},
		},
		Refunds: []Refund{},
	}))
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Read returns the books as they are now.
func (s *Store) Read() (b Books, err error) {
	data, err := os.ReadFile(s.path)
	if err == nil {
		err = json.Unmarshal(data, &b)
	}
	return b, err
}

func (s *Store) write(b Books) error {
	data, err := json.Marshal(b)
	if err != nil {
		return err
	}
	return os.WriteFile(s.path, data, 0o600)
}

// Close deletes the store.
func (s *Store) Close() error { return os.Remove(s.path) }
