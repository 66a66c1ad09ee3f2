from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """`is_staff` marks a researcher, who may open the admin panel. A superuser sees every study."""
