package bloom
import ("testing";"math/rand/v2")
func TestZZ(t *testing.T){
 for _,p:=range []float64{.5,.1,.01,1e-3,1e-4,1e-6,1e-9}{ for _,n:=range []uint64{1,3,10,25,45,100,300,1000,10000,100000,1000000}{
  s,_:=newShape(n,p); seeds:=int(min(2000,max(2,400000/n))); over,worst,meas:=0,0.0,0.0
  hs:=make([]uint64,n)
  for k:=range seeds{ f:=new(Filter); f.table.Store(newTable(s)); b:=rand.Uint64()>>30
   for i:=range hs{ if k%2==0 {hs[i]=rand.Uint64()} else {hs[i]=b+uint64(i)} }
   f.AddHashes(hs); r:=f.FalsePositiveRate()/p; if r>1{over++}; worst=max(worst,r)
   if k==1&&p>=1e-6&&(p>1e-6||n%1000==0||n==10){ q:=make([]uint64,4096);var fd []bool; c,tot:=0,0; for float64(tot)<max(min(400/p,3e7),2e5){ for i:=range q{q[i]=b+n+uint64(tot+i)}; fd=f.MayContainHashes(fd[:0],q); for _,x:=range fd{if x{c++}}; tot+=4096}; meas=float64(c)/float64(tot)/p}
  }
  t.Logf("p=%g n=%d blocks=%d r=%d bpk=%.2f over=%d/%d worst=%.3f counters=%.3f",p,n,s.blocks,s.rounds,float64(s.blocks*512)/float64(n),over,seeds,worst,meas)
 }}
}
