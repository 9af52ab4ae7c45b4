package frequency

import "testing"

func TestJointKeepsOnlyCommonCombinations(t *testing.T) {
	joint := NewJoint()
	for combination, people := range map[[2]uint64]int{
		{1, 1}: 91, {1, 2}: MinCount - 1, {2, 3}: 400, {3, 4}: MinCount - 1,
	} {
		for range people {
			joint.Add(combination[0], combination[1])
		}
	}
	conditional, customs := joint.Conditional(), joint.Customs()
	for _, c := range []struct {
		condition, value uint64
		chance           float32
		customary        bool
	}{{1, 1, 0.91, true}, {1, 2, 0.1, false}, {1, 3, 0.1, false}, {2, 3, 1, false}, {3, 4, 0.5, false}} {
		chance, lift := conditional.Given(c.condition, c.value, 0.5), customs.Lift(c.condition, c.value)
		if chance != c.chance || lift > 1 != c.customary {
			t.Errorf("%+v: the chance is %v and the lift %v", c, chance, lift)
		}
	}
}
