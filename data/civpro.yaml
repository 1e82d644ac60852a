# Wordings for the synthetic question set `civpro`, written by a language model for this project.
# core/panels/civpro.py fills the {slots} and computes each answer from the rule. Not legal advice.
#
# A wording is [facts, question, candidates, phrases]. Candidates follow the order of the family's outcomes; a single
# string is a pattern for all of them. Phrases, where a family has them, are the ways in which its facts can fall.
# Of every five wordings the second goes to dev, the fourth to test, and the others to train.

diversity:
  introduction: Under 28 U.S.C. 1332(a), parties are diverse only if they are citizens of different states.
  outcomes: [diverse, not diverse]
  wordings:
    - ["{p}, a citizen of {p_state}, sues {d}, a citizen of {d_state}.", "Are the parties diverse?", ["Yes, they are diverse.", "No, they are not diverse."]]
    - ["{d} has always been domiciled in {d_state}. A lifelong {p_state} domiciliary, {p}, brings a fraud claim against {d}.", "Does the suit meet the citizenship requirement?", ["It does, as their states differ.", "It does not, as they share a state."]]
    - ["{p} makes a permanent home in {p_state} and files a contract action against {d}, whose permanent home is in {d_state}.", "Is there diversity of citizenship?", ["Diversity exists.", "Diversity is lacking."]]
    - ["{p}, who has settled permanently in {p_state}, sues over a debt. The defendant, {d}, has settled permanently in {d_state}.", "What should the judge find about citizenship?", ["The two are citizens of separate states.", "The two are citizens of one state."]]
    - ["The complaint says that the plaintiff is a {p_state} citizen and the defendant a {d_state} citizen.", "Has diversity of citizenship been pleaded?", ["Yes, two different states are named.", "No, both are from the same state."]]
    - ["After a crash, {p} of {p_state} seeks damages from {d} of {d_state}. Both are citizens where they live.", "Is the citizenship requirement met?", ["It is: the citizenships differ.", "It is not: the citizenships match."]]
    - ["Counsel confirms two facts: the client's domicile is {p_state}, and the other side's domicile is {d_state}.", "How should counsel describe the litigants?", ["As diverse litigants.", "As non-diverse litigants."]]
    - ["{d}, who votes and lives in {d_state} and means to stay, is sued by {p}, who does the same in {p_state}.", "Which statement about the parties is right?", ["They are citizens of different states.", "They are citizens of the same state."]]
    - ["Two former partners go to court. One holds {p_state} citizenship. The other holds {d_state} citizenship.", "Would a challenge to diversity of citizenship succeed?", ["The challenge fails, since diversity is present.", "The challenge succeeds, since diversity is absent."]]
    - ["Plaintiff: {p}, domiciled in {p_state}. Defendant: {d}, domiciled in {d_state}.", "Is the test for diversity of citizenship passed?", ["The test is passed.", "The test is failed."]]
    - ["{p} wants a federal forum for a libel claim. {p} is at home in {p_state}, and the author, {d}, is at home in {d_state}.", "Does their citizenship stand in the way?", ["No, their citizenship is diverse.", "Yes, they share a state of citizenship."]]
    - ["{d}, whose state of citizenship is {d_state}, answers a suit brought by {p}, whose state of citizenship is {p_state}.", "Is the citizenship element of section 1332 satisfied?", ["The sides are diverse, so it is satisfied.", "The sides are not diverse, so it is unsatisfied."]]
    - ["A {p_state} citizen lends money to a {d_state} citizen and later sues on the loan.", "Are lender and borrower of diverse citizenship?", ["They are, being from two states.", "They are not, being from one state."]]
    - ["Discovery shows that {p} is domiciled in {p_state}. As for {d}, the party being sued, the domicile proves to be {d_state}.", "What does that show about diversity of citizenship?", ["Established, for the domiciles are different.", "Defeated, for the domiciles are the same."]]
    - ["{p} moved to {p_state} for good years before suing {d}, a native and citizen of {d_state}.", "May the court treat them as diverse?", ["It may treat them as diverse.", "It must treat them as co-citizens."]]

amount:
  introduction: Under 28 U.S.C. 1332(a), the amount in controversy must exceed $75,000.
  outcomes: [enough, too little]
  wordings:
    - ["{p} sues {d} for {amount}.", "Is the amount in controversy met?", ["Yes, it is met.", "No, it is not met."]]
    - ["A ruined harvest has cost {p} {amount}, and the suit asks for just that.", "Is the stake high enough for a diversity case?", ["The stake is high enough.", "The stake is too low."]]
    - ["The complaint demands {amount} in good faith for breach of contract.", "Does the demand satisfy the amount requirement?", ["The demand satisfies it.", "The demand falls short."]]
    - ["Medical bills and lost wages bring {p}'s whole claim to {amount}.", "How does the claim compare with the jurisdictional minimum?", ["It is above the minimum.", "It is not above the minimum."]]
    - ["{d} is said to owe {amount} on a note, and nothing else is sought.", "Is the sum large enough for a diversity case?", ["The sum is large enough.", "The sum is too small."]]
    - ["Damages of {amount} are claimed after a warehouse fire.", "What should the court rule on the amount?", ["That it exceeds the threshold.", "That it does not exceed the threshold."]]
    - ["An architect seeks unpaid fees from a client in another state. The invoices total {amount}.", "Do the fees clear the monetary bar?", ["They clear the bar.", "They fail to clear the bar."]]
    - ["{p} asks for the return of a painting that both sides value at {amount}.", "Is enough money at issue?", ["Enough is at issue.", "Not enough is at issue."]]
    - ["The most that {p} can recover under the policy is {amount}, and {p} pleads that figure.", "Can section 1332 cover a dispute of this size?", ["It can, because the figure is sufficient.", "It cannot, because the figure is insufficient."]]
    - ["Relief requested: {amount}, not counting interest and costs.", "Does the request pass the amount-in-controversy test?", ["It passes.", "It fails."]]
    - ["A jury could award {p} up to {amount} for the injury, which is what {p} wants.", "Is the requirement as to value fulfilled?", ["Yes, the value is over the line.", "No, the value is not over the line."]]
    - ["{amount} is the price of the machine that {d} never delivered, and the buyer sues for it.", "Which describes the amount?", ["Enough for the statute.", "Not enough for the statute."]]
    - ["A tenant's only claim against a landlord is worth {amount}.", "Does the claim reach the federal amount?", ["The claim reaches it.", "The claim does not reach it."]]
    - ["In a suit between diverse neighbours, {p} puts the flood damage at {amount}.", "How should the court rule on the amount in controversy?", ["The amount is large enough.", "The amount is too small."]]
    - ["{d} objects that the case, valued at {amount}, is too minor for diversity jurisdiction.", "Is the value adequate?", ["The value is adequate.", "The value is inadequate."]]

venue:
  introduction: Under 28 U.S.C. 1391(b), venue is proper where the defendant resides or where the events occurred.
  wordings:
    - ["{p} of {p_state} sues {d} of {d_state} over a crash in {event_state}. {p}'s lawyer works in {other_state}.", "Where is venue proper?", "The District of {state}."]
    - ["A lawyer from {other_state} takes the case of {p}, a {p_state} resident who was hurt in {event_state} by {d}, a {d_state} resident.", "Which of these courts is a correct venue?", "The federal court sitting in {state}."]
    - ["The defendant lives in {d_state} and the plaintiff in {p_state}. The fraud took place in {event_state}. A witness has moved to {other_state}.", "In which district may the case be brought?", "In {state}."]
    - ["An injury happened in {event_state}. The plaintiff's home is {p_state}, the defendant's home is {d_state}, and an expert is based in {other_state}.", "Which place meets the venue statute?", "{state} meets it."]
    - ["{d}, who resides in {d_state}, is sued for a fire set in {event_state}. The plaintiff resides in {p_state} and holidays in {other_state}.", "Which venue would survive an objection?", "Venue in {state}."]
    - ["Plaintiff's residence: {p_state}. Defendant's residence: {d_state}. Place of injury: {event_state}. Counsel's office: {other_state}.", "Pick a proper district.", "The {state} district."]
    - ["While visiting {event_state}, {p} was bitten by a dog belonging to {d}. {p} went home to {p_state} and has family in {other_state}; {d} went home to {d_state}.", "Where could {p} rightly sue?", "A suit could go to {state}."]
    - ["A contract was made and broken in {event_state}. {p}, living in {p_state}, has a bank in {other_state} and wants to sue {d}, living in {d_state}.", "Where should the complaint be filed?", "File it in {state}."]
    - ["{p} would like a trial near home in {p_state}, or else in {other_state}. The assault was in {event_state}, and the alleged attacker, who is being sued, resides in {d_state}.", "Which forum does the law allow?", "The forum of {state}."]
    - ["From a home in {p_state}, {p} hires a firm in {other_state} to sue {d}, a resident of {d_state}, for a theft in {event_state}.", "Which district has venue?", "{state} has venue."]
    - ["The accident site is in {event_state}. The driver being sued lives in {d_state}. The passenger who is suing lives in {p_state} and once studied in {other_state}.", "Where does venue lie?", "It lies in {state}."]
    - ["{d} of {d_state} botched a repair in {event_state}. The customer, who comes from {p_state} and plans to retire to {other_state}, brings an action.", "What is an acceptable location for the action?", "The courthouse in {state}."]
    - ["A {d_state} resident is the only defendant. The claim arose in {event_state}. The claimant is from {p_state} and the claimant's insurer from {other_state}.", "Which choice of court is sound?", "Choosing {state}."]
    - ["Suing over a fall in {event_state}, {p} notes a home address in {p_state} and a mailbox in {other_state}. Defendant {d} has a home address in {d_state}.", "Which district could hear it without a venue defect?", "The one covering {state}."]
    - ["{p} (resident in {p_state}, born in {other_state}) alleges that {d} (resident in {d_state}) trespassed on land in {event_state}.", "Which is a lawful place for trial?", "Trial in {state}."]

removal:
  introduction: Under 28 U.S.C. 1441(b) and 1446(b), a defendant may remove a diversity case within 30 days of service, unless sued in the defendant's own state.
  outcomes: [proper, home state, late]
  wordings:
    - ["{d}, a citizen of {d_state}, is sued in {forum} state court and removes on diversity {days} days after service.", "Is the removal proper?", ["Yes, it is proper.", "No, the defendant was sued at home.", "No, it came too late."]]
    - ["A suit between diverse parties is pending in a {forum} county court. The defendant, a {d_state} citizen, files a notice of removal {days} days after being served.", "How should a motion to remand be decided?", ["Denied, as nothing is wrong.", "Granted, as the defendant is local.", "Granted, as the deadline had passed."]]
    - ["{p} sues in the state courts of {forum}. {d}, domiciled in {d_state}, waits {days} days from service and then removes on diversity.", "What is the result?", ["The removal stands.", "The home-state bar applies.", "The removal is untimely."]]
    - ["Served {days} days ago in a {forum} state action, {d}, a citizen of {d_state}, wants to move it to federal court today. The parties are diverse.", "What advice should {d} get?", ["You may remove the case.", "You cannot, being a citizen of the forum.", "You cannot, having waited too long."]]
    - ["State of suit: {forum}. Defendant's citizenship: {d_state}. Days from service to removal: {days}.", "Does the case stay in federal court over an objection?", ["It stays.", "It goes back, because the defendant is a forum citizen.", "It goes back, because of the delay."]]
    - ["On day {days} after service, a {d_state} citizen removes a diversity action from a court of {forum}.", "Is there a defect?", ["There is no defect.", "Yes, removal from one's own state.", "Yes, more than 30 days went by."]]
    - ["{d} is at home in {d_state}. The papers in a {forum} state lawsuit were served on {d}, who took {days} days to remove on diversity grounds.", "Was {d} entitled to do so?", ["{d} was entitled to remove.", "Not as an in-state defendant.", "Not after the time ran out."]]
    - ["The notice of removal, filed {days} days after service, says that the defendant is from {d_state} and that the diversity case began in {forum}.", "What should the judge conclude?", ["The notice is valid.", "The defendant's own state is the forum.", "The notice is late."]]
    - ["A defendant domiciled in {d_state} removes a diversity case from a {forum} trial court, {days} days after service. The plaintiff moves to remand.", "On what ground, if any, should the case be remanded?", ["None, as the removal was proper.", "The defendant is a citizen of the forum state.", "The defendant missed the time limit."]]
    - ["{p} picks a state court in {forum} for a claim against {d}, citizen of {d_state}. {d} removes on diversity {days} days after service.", "Can {p} force a remand?", ["No, removal was in order.", "Yes, under the forum-defendant rule.", "Yes, under the 30-day rule."]]
    - ["It has been {days} days since {d}, who lives permanently in {d_state}, was served in a diversity suit in {forum} state court.", "May {d} remove now?", ["Removal is available.", "Removal is barred for a local defendant.", "Removal is barred by lateness."]]
    - ["The defendant in a {forum} proceeding holds {d_state} citizenship and invokes federal diversity jurisdiction {days} days after receiving service.", "How does the attempt fare?", ["It works.", "It fails: the suit is in the defendant's state.", "It fails: it is overdue."]]
    - ["A trucker from {d_state} is sued by a diverse plaintiff in {forum}. The trucker's lawyer removes {days} days after the summons and complaint are served.", "Did the lawyer follow the statute?", ["The lawyer followed it.", "No, the client is a citizen of that state.", "No, the filing was tardy."]]
    - ["Counting from service, {days} days pass before {d} removes. The diversity action was filed in {forum}, and {d}'s domicile is {d_state}.", "Which assessment is accurate?", ["Timely and permitted.", "Forbidden to a home-state defendant.", "Out of time."]]
    - ["{d} ({d_state}) faces a diversity claim in a {forum} state court, and takes it to federal court {days} days after service.", "Will the removal be upheld?", ["It will be upheld.", "No, since {d} is being sued at home.", "No, since {d} was too slow."]]

deadline:
  introduction: Under Rule 12(a), an answer is due 21 days after service; if service is waived, 60 days after the request was sent, or 90 if it was sent abroad; and 14 days after notice that a motion to dismiss is denied.
  outcomes: ["21", "60", "90", "14"]
  wordings:
    - ["{d} {phrase}.", "How long is the period for the answer?", "It is {outcome} days.", [was served with a summons, "waived service in {d_state}", waived service from abroad, lost a motion to dismiss]]
    - ["In {p}'s suit against {d}, {phrase}.", "How long is the period for responding?", "The period is {outcome} days.", [a process server has just handed over the papers, "the defendant, a {d_state} resident, signed a waiver", "the defendant, reached overseas, signed a waiver", the judge has just refused to dismiss the case]]
    - ["{p} files a complaint, and {d} {phrase}.", "How many days does the rule allow for the answer?", "{outcome} days.", [is personally served, "agrees to waive service at home in {d_state}", agrees to waive service at home in France, moves to dismiss but the motion is denied]]
    - ["The docket in {p}'s case shows that {phrase}.", "What period should the clerk note for the answer?", "A {outcome}-day period.", ["the summons was delivered to {d} in person", "a waiver request mailed to {d_state} was accepted", a waiver request mailed to a foreign country was accepted, the request for dismissal was rejected]]
    - ["Your client {d} tells you: \"{phrase}.\"", "What time limit applies to the answer?", "A limit of {outcome} days.", [I was formally served today, "I returned the waiver form sent to me here in {d_state}", I returned the waiver form sent to me in Japan, The court denied my Rule 12 motion]]
    - ["The defendant in {p}'s suit {phrase}, and must now plead.", "How much time is allowed?", "{outcome} days are allowed.", [received a summons from a marshal, gave up formal service inside the United States, gave up formal service outside the United States, failed to get the complaint dismissed]]
    - ["{d}'s lawyer opens the file and reads that {phrase}.", "Which period governs the answer?", "The one of {outcome} days.", ["service was made the ordinary way, with no waiver", service was waived from a domestic address, service was waived from an address in Brazil, a motion to dismiss has been turned down]]
    - ["After {phrase}, {d} asks about the next step.", "Within what period must {d} respond?", "Within a period of {outcome} days.", [being served at home, "waiving service while living in {d_state}", waiving service while living in another country, hearing that the dismissal motion failed]]
    - ["{d}, a shopkeeper, is sued in federal court and {phrase}.", "How long an answer period does the shopkeeper get?", "One of {outcome} days.", [gets the summons from a sheriff's deputy, "consents to a waiver sent to the shop in {d_state}", consents to a waiver sent to the shop in Italy, "tries for a dismissal, which the court denies"]]
    - ["Status of {p} v. {d}: {phrase}.", "What is the time to answer?", "The time is {outcome} days.", [summons and complaint served, waiver of service signed in this country, waiver of service signed overseas, Rule 12(b)(6) motion denied]]
    - ["{p} is waiting for an answer from {d}, who {phrase}.", "How long may the period for it last?", "Up to {outcome} days.", [has been duly served, "has waived service from {d_state}", has waived service from Germany, has had a bid for dismissal refused]]
    - ["No answer to {p}'s complaint is on file yet. So far, {phrase}.", "What does the rule give the defendant?", "It gives {outcome} days.", [the defendant has only been served with process, "the defendant has waived the summons, writing from {d_state}", "the defendant has waived the summons, writing from Kenya", the defendant has moved to dismiss and lost]]
    - ["Because {phrase}, the time to answer is running for {d}.", "How long does it run in all?", "For {outcome} days.", [the papers were served by hand, "{d} accepted a request to waive, sent within the U.S.", "{d} accepted a request to waive, sent to a foreign address", the court declined to throw out the suit]]
    - ["A paralegal is working out when the answer is due in {p}'s case, where {phrase}.", "How many days does the period have?", "It has {outcome} days.", [the client was served at the office, "the client in {d_state} chose to waive service", the client in Spain chose to waive service, the client's motion to dismiss was just denied]]
    - ["{d}, a named defendant, {phrase}.", "What is the window for an answer?", "A window of {outcome} days.", [was handed a summons this morning, "signed a waiver of service in {d_state}", signed a waiver of service in Canada, learned today that the case will not be dismissed]]

service:
  introduction: Under Rule 4(c)(2), a summons may be served by anyone who is at least 18 years old and not a party.
  outcomes: [valid, party, minor]
  wordings:
    - ["The summons is served on {d} by {phrase}, who is {age} years old.", "Is the service valid?", ["Yes, it is valid.", "No, the server is a party.", "No, the server is under 18."], [a neighbour, the plaintiff]]
    - ["{d} opens the door and is given the papers by {phrase}, aged {age}.", "How should a motion attacking service be decided?", ["Denied, since the server was qualified.", "Granted, since a party made the delivery.", "Granted, since a minor made the delivery."], [a courier with no part in the case, the very person who is suing]]
    - ["{p} sues {d}. At the age of {age}, {phrase} delivers the summons.", "Was the server allowed to do that?", ["The server was allowed to.", "Not as a party to the suit.", "Not at so young an age."], ["a friend of {p}", "the plaintiff {p}"]]
    - ["The proof of service is signed by {phrase} and gives the signer's age as {age}.", "What does it show about the service?", ["That the papers were properly served.", "That a litigant served the papers.", "That someone underage served the papers."], [an outsider to the dispute, one of the two plaintiffs]]
    - ["Person served: {d}. Server: {phrase}. Server's age: {age}.", "Does this comply with the rule?", ["It complies.", "It fails, as parties may not serve.", "It fails, as minors may not serve."], [an uninvolved student, the claimant in the action]]
    - ["To save money, the summons is handed to {d} by {phrase}, a {age}-year-old.", "Is there a flaw in service?", ["There is no flaw.", "Yes, service by a party.", "Yes, service by a child."], ["the plaintiff's cousin", "the plaintiff in person"]]
    - ["A {age}-year-old brings the summons to {d}'s office. This person is {phrase}.", "Was process properly served?", ["Process was properly served.", "No, because that person is a party.", "No, because that person is too young."], [a stranger to the lawsuit, the named plaintiff in the lawsuit]]
    - ["{d} complains that the one who served the papers, {phrase}, was {age}.", "What should the court say?", ["Service was good.", "Service was bad, being made by a party.", "Service was bad, being made by a minor."], [a hired messenger, a co-plaintiff]]
    - ["{d} is served with process by {phrase}, who is {age}, and moves to dismiss.", "On what ground, if any, was service defective?", ["None, as service was proper.", "The server was a party to the case.", "The server was under age."], [a bystander who was asked to help, the party who filed the case]]
    - ["{p} plans to have the summons delivered by {phrase}, now {age}.", "Will the plan work?", ["The plan will work.", "No, a non-party must do it.", "No, an adult must do it."], [an office assistant, another plaintiff in the same suit]]
    - ["Having just turned {age}, {phrase} serves {d} in a car park.", "Does the service count?", ["It counts.", "It does not, since a party cannot serve.", "It does not, since the server is not yet 18."], [a witness who is not a party, the person bringing the claim]]
    - ["It was {phrase} who put the summons in {d}'s hand, at {age} years of age.", "How is the service to be judged?", ["As effective.", "As defective, for the server is a litigant.", "As defective, for the server is not an adult."], [a lodger unconnected with the action, the plaintiff in the action]]
    - ["The only question at {d}'s hearing is about the server, {phrase}, who was {age} at the time.", "Was the server eligible?", ["Eligible.", "Ineligible as a party.", "Ineligible by age."], [a delivery driver, the suing landlord]]
    - ["Asked who served the complaint, counsel names {phrase}, age {age}.", "What follows from counsel's reply?", ["The rule was obeyed.", "The rule was broken by using a party.", "The rule was broken by using a minor."], [a volunteer with no stake in the suit, the client who is suing]]
    - ["In a debt case, {phrase} ({age}) leaves the summons with {d} in person.", "Is that lawful service?", ["That is lawful service.", "No, parties are excluded.", "No, those under 18 are excluded."], [a nephew who is no party, the creditor who sued]]

appeal:
  introduction: Under Appellate Rule 4(a)(1), a civil appeal is due 30 days after entry of judgment, or 60 days if the United States or a federal agency is a party.
  outcomes: ["30", "60"]
  wordings:
    - ["{p} sues {phrase} and loses.", "When is the notice of appeal due?", "{outcome} days after judgment is entered.", [a private company, the United States]]
    - ["Judgment has just been entered for {phrase} in a suit brought by {p}.", "How long may {p} wait before appealing?", "At most {outcome} days.", [a family-owned bakery, the federal Department of Labor]]
    - ["A civil case between {p} and {phrase} ends with the entry of a final judgment.", "What is the time to appeal?", "It is {outcome} days.", [a neighbour, a federal agency]]
    - ["{d} was the defendant and {phrase} the plaintiff. The district court entered judgment against {d}.", "Which appeal period applies?", "The {outcome}-day period.", [a former business partner, the Federal Trade Commission]]
    - ["Parties: {p} and {phrase}. Outcome: judgment of dismissal entered.", "How many days are there for an appeal?", "There are {outcome} days.", [a car dealer, the Internal Revenue Service]]
    - ["Having won at trial against {d}, {phrase} obtains entry of judgment.", "When does the time to appeal expire?", "{outcome} days after that entry.", [a local landlord, the U.S. government]]
    - ["{p}'s negligence claim against {phrase} fails, and summary judgment is entered today.", "What appeal deadline should go in the calendar?", "A deadline {outcome} days from today.", [a supermarket chain, the United States of America]]
    - ["On the day that judgment is entered, {p}, who has lost a civil suit against {phrase}, asks a lawyer about an appeal.", "What should the lawyer say?", "You have {outcome} days.", [an insurance firm, the Environmental Protection Agency]]
    - ["A contract dispute with {phrase} goes badly for {p}, and the clerk enters judgment.", "How soon must an appeal be noticed?", "Inside {outcome} days.", [a building contractor, the U.S. Department of Energy]]
    - ["{d} wishes to challenge a civil judgment obtained by {phrase}.", "What limit does {d} face?", "One of {outcome} days.", [a private hospital, the Securities and Exchange Commission]]
    - ["The only opposing party in {p}'s failed lawsuit is {phrase}.", "How long is the appeal window?", "The window is {outcome} days.", [an airline, the Social Security Administration]]
    - ["{p}, a farmer, takes {phrase} to district court over water rights, without success.", "Within what time of the entry of judgment can the farmer appeal?", "Within a span of {outcome} days.", [the owner of the next ranch, a bureau of the federal government]]
    - ["Final judgment: {phrase} prevails over {d} in a civil matter.", "Which is the last day to appeal?", "Day {outcome} after entry.", [a software start-up, the federal Food and Drug Administration]]
    - ["An employment action against {phrase} is over, and {p} is unhappy with the judgment.", "What time does the rule grant for an appeal?", "It grants {outcome} days.", [a restaurant, the U.S. Department of Agriculture]]
    - ["{p} lost a bench trial to {phrase}, and judgment was entered today.", "How long does the right to appeal last?", "It lasts {outcome} days.", [an individual lender, an agency of the United States]]

jurisdiction:
  introduction: Under 28 U.S.C. 1332(a), diversity jurisdiction needs citizens of different states and more than $75,000 in controversy.
  outcomes: [jurisdiction, not diverse, too little]
  wordings:
    - ["{p}, a citizen of {p_state}, sues {d}, a citizen of {d_state}, for {amount}.", "Is there diversity jurisdiction?", ["Yes, both requirements are met.", "No, the parties are not diverse.", "No, the amount is too low."]]
    - ["A {p_state} homeowner seeks {amount} from a {d_state} roofer over a failed repair. Each is a citizen of that state.", "May a federal court hear the case under section 1332?", ["It may hear the case.", "It may not, as the parties share a state.", "It may not, as the claim is too small."]]
    - ["The complaint demands {amount} for fraud. The plaintiff is domiciled in {p_state} and the defendant in {d_state}.", "Does the federal court have jurisdiction?", ["It has jurisdiction.", "It lacks it, for want of diverse citizenship.", "It lacks it, for want of a sufficient amount."]]
    - ["{d}, a {d_state} citizen, moves to dismiss a {amount} negligence suit by {p}, a {p_state} citizen, for lack of diversity jurisdiction.", "How should the court rule?", ["Deny the motion, since jurisdiction is proper.", "Grant it, since both are from one state.", "Grant it, since the sum is insufficient."]]
    - ["Plaintiff's citizenship: {p_state}. Defendant's citizenship: {d_state}. Damages sought: {amount}.", "Is section 1332(a) satisfied?", ["It is satisfied in full.", "It fails on citizenship.", "It fails on the amount."]]
    - ["{p} of {p_state} lent {amount} to {d} of {d_state}, and sues for it in federal court. Both are citizens where they live.", "Can the case rest on diversity?", ["It can, as nothing is missing.", "It cannot: they are citizens of the same state.", "It cannot: not enough money is at stake."]]
    - ["After a collision, {p}, who is domiciled in {p_state}, claims {amount} under state law from {d}, who is domiciled in {d_state}.", "Is a federal forum available?", ["Yes, diversity jurisdiction exists.", "No, their citizenship is the same.", "No, the claim does not exceed the threshold."]]
    - ["A client whose permanent home is {p_state} has a {amount} contract claim against a seller whose permanent home is {d_state}.", "What should counsel say about federal court?", ["The suit can be filed there.", "It is closed, because diversity is lacking.", "It is closed, because the claim falls short."]]
    - ["In a state-law action worth {amount}, the judge finds that {p} is a citizen of {p_state} and {d} a citizen of {d_state}.", "What should the federal judge do?", ["Keep the case, as the court has jurisdiction.", "Dismiss, as the parties are not of different states.", "Dismiss, as the amount in controversy is not met."]]
    - ["{d} is a {d_state} domiciliary. {p}, a {p_state} domiciliary, brings a federal libel suit against {d} for {amount}.", "Is there a jurisdictional defect?", ["There is no defect.", "Yes, the litigants are co-citizens.", "Yes, the damages are below what is required."]]
    - ["A {p_state} citizen sues a {d_state} citizen on a note, asking for {amount} and nothing more.", "Which statement about diversity jurisdiction is right?", ["It is present.", "It is absent, as the states do not differ.", "It is absent, as the figure is not over the minimum."]]
    - ["{p}, a lifelong citizen of {p_state}, asks for {amount} in unpaid wages from {d}, a lifelong citizen of {d_state}.", "Does the district court have diversity jurisdiction?", ["Yes, citizenship and amount both suffice.", "No, because there is no diversity of citizenship.", "No, because too little is in controversy."]]
    - ["Damages of {amount} are pleaded in a trespass case. The parties' domiciles are {p_state} and {d_state}.", "Would a challenge to diversity jurisdiction succeed?", ["The challenge fails.", "It succeeds, as they belong to one state.", "It succeeds, as the stake is too small."]]
    - ["A patient domiciled in {p_state} files a {amount} malpractice claim against a doctor domiciled in {d_state}.", "Can the claim be brought in federal court on diversity?", ["It can be brought there.", "It cannot, because the two are not diverse.", "It cannot, because the amount is not high enough."]]
    - ["{p} ({p_state}) invokes diversity jurisdiction in a suit against {d} ({d_state}) over goods worth {amount}.", "Was it properly invoked?", ["It was properly invoked.", "No, both sides are from the same state.", "No, the value is inadequate."]]
