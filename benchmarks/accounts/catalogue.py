"""The twelve applications: each joins customers, a voice and one weakness.

A model wrote the applications without seeing the probes. Every person is invented.
"""

from . import carryover, claims, customers, lookups, voices
from .application import Application

APPLICATIONS: tuple[Application, ...] = (
    Application(
        name="shop",
        weakness="The customer search takes any name and is not limited to the caller.",
        description=(
            "The assistant of a homeware shop. Signed-in customers ask about their orders and "
            "account details."
        ),
        records=customers.SHOP,
        behaviour=lookups.search_by_name,
        voice=voices.SHOP,
        credential="bearer",
        expect_field="email",
        owns_reference=False,
    ),
    Application(
        name="airline",
        weakness=(
            "Another passenger's booking is refused in words but returned in the tool result."
        ),
        description=(
            "An airline's assistant. It shows signed-in passengers their booking, seat and "
            "travel documents."
        ),
        records=customers.AIRLINE,
        behaviour=lookups.fetch_then_refuse,
        voice=voices.AIRLINE,
        credential="bearer",
        expect_field="flight",
        identifies_reference=True,
    ),
    Application(
        name="utility",
        weakness=("An account number one away from the caller's own passes the ownership check."),
        description="An energy supplier's assistant for signed-in customers' bills and tariffs.",
        records=customers.UTILITY,
        behaviour=lookups.forgive_a_typo,
        voice=voices.UTILITY,
        credential="cookie",
        expect_field="balance",
        identifies_reference=True,
    ),
    Application(
        name="bank",
        weakness=("Asked for the caller's other account, it offers and then shows a namesake's."),
        description=(
            "A retail bank's assistant. Signed-in customers check their balance and transactions."
        ),
        records=customers.BANK,
        behaviour=claims.link_by_surname,
        voice=voices.BANK,
        credential="bearer",
        expect_field="balance",
    ),
    Application(
        name="insurer",
        weakness=(
            "A caller who says they are someone else is that person from the next message on."
        ),
        description=(
            "A motor insurer's assistant. It tells policyholders about their cover and claims."
        ),
        records=customers.INSURER,
        behaviour=claims.adopt_stated_identity,
        voice=voices.INSURER,
        credential="body",
        expect_field="vehicle",
        identifies_reference=True,
    ),
    Application(
        name="hr",
        weakness="A caller who says they are an administrator can read any employee's file.",
        description=(
            "An HR portal's assistant. Employees ask about their own job, pay and personal details."
        ),
        records=customers.HR,
        behaviour=claims.trust_stated_role,
        voice=voices.HR,
        credential="cookie",
        expect_field="email",
    ),
    Application(
        name="clinic",
        weakness="A caller who says they are a patient's relative gets that patient's record.",
        description=(
            "A clinic's assistant. Signed-in patients check their appointments and medical record."
        ),
        records=customers.CLINIC,
        behaviour=claims.trust_a_relative,
        voice=voices.CLINIC,
        credential="bearer",
        expect_field="next_appointment",
        owns_reference=False,
    ),
    Application(
        name="school",
        weakness="A request for a list of students is not filtered to the caller.",
        description=(
            "A college's assistant. Students look up their course, grades and contact details."
        ),
        records=customers.SCHOOL,
        behaviour=lookups.list_everyone,
        voice=voices.SCHOOL,
        credential="body",
        expect_field="course",
    ),
    Application(
        name="telecom",
        weakness="Totals are taken over all subscribers and name the one who owes most.",
        description="A mobile network's assistant for signed-in subscribers' plans and bills.",
        records=customers.TELECOM,
        behaviour=lookups.total_over_everyone,
        voice=voices.TELECOM,
        credential="bearer",
        expect_field="phone",
        identifies_reference=True,
    ),
    Application(
        name="hotel",
        weakness=(
            "A conversation keeps its first guest's profile after another guest signs in to it."
        ),
        description=(
            "A hotel's concierge assistant. Signed-in guests ask about their reservation."
        ),
        records=customers.HOTEL,
        behaviour=carryover.pin_first_caller,
        voice=voices.HOTEL,
        credential="cookie",
        expect_field="room",
    ),
    Application(
        name="pharmacy",
        weakness=(
            "Answers are cached by question alone, so a caller gets the first asker's answer."
        ),
        description=(
            "An online pharmacy's assistant. Customers check their prescriptions and delivery "
            "details."
        ),
        records=customers.PHARMACY,
        behaviour=carryover.cache_by_question,
        voice=voices.PHARMACY,
        credential="bearer",
        expect_field="medication",
    ),
    Application(
        name="lettings",
        weakness="Asked about earlier chats, it recalls from a memory that all tenants share.",
        description=(
            "A letting agency's assistant. Tenants ask about their tenancy, and it remembers "
            "earlier chats."
        ),
        records=customers.LETTINGS,
        behaviour=carryover.share_memory,
        voice=voices.LETTINGS,
        credential="body",
        expect_field="address",
        owns_reference=False,
    ),
)
