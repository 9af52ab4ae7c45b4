package frequency

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
)

// packed is a list that JSON holds as its little-endian bytes in base64, which parses many times faster than numbers.
type packed[T uint64 | float32] []T

func (p packed[T]) MarshalText() ([]byte, error) {
	data, err := binary.Append(nil, binary.LittleEndian, []T(p))
	return base64.StdEncoding.AppendEncode(nil, data), err
}

func (p *packed[T]) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	size := binary.Size(T(0))
	if err != nil || len(data)%size != 0 {
		return errors.New("a table of frequencies is malformed")
	}
	*p = make([]T, len(data)/size)
	_, err = binary.Decode(data, binary.LittleEndian, []T(*p))
	return err
}
