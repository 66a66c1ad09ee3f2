from django.urls import path

from annotation.studies import views

app_name = "annotate"
urlpatterns = [
    path("", views.home, name="home"),
    path("<int:study_id>/", views.annotate, name="study"),
    path("<int:study_id>/queue", views.queue, name="queue"),
    path("<int:study_id>/judge", views.judge, name="judge"),
    path("<int:study_id>/leave", views.leave, name="leave"),
]
