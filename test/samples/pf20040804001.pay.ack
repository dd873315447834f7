ACK,pf20040804001.pay,rejected,7,14087.52,0a1b2c3d4e5f60718293a4b5c6d7e8f90a1b2c3d4e5f60718293a4b5c6d7e8f9
WHY,2,unknown-value,"Branch 004925 is not known, yet"
END,1
