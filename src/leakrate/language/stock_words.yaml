dull words: >-
  a about above across after again against all already also although always am an and another any anyone are
  around as at back be because been before being below between both but by came can cannot come confidential could
  dear did do does doing done down draft during each either else even ever every few final first for from further get
  gets give given go goes going got had has have having he her here him his how however if in including internal into
  is it its just keep know last least less let like made make makes many may me might more most much must my near need
  needs neither never new next no nor not note now of off often on once one only onto or other others our out over own
  per please put rather re regards restricted said same say says see set shall she should since so some still strictly
  subject such take taken than thank thanks that the their them then there these they this those though three through
  to too two under unless until up upon us use used very via want was way we well were what when where whether which
  while who whom whose why will with within without would yet you your four five six seven eight nine ten
  aber als auch auf aus bei das dass dem den der des die ein eine einer für ist mit nach nicht oder sich sind und von
  werden wird zum zur au aux avec ce cette dans de du en est et la le les par pas pour que qui sont sur un une
  como con del el es esta este las los para por se son sus una y
# A copied run or a name counts for nothing if it is made of these.
office words: >-
  administrator assistance assistant board chief committee company concerns contact counsel department departments
  director document documents employee employees executive finance free feel head help hesitate human information
  legal line management manager managers office officer operations policy policies procedure queries question
  questions relations representative resources sales service services staff supervisor support team
